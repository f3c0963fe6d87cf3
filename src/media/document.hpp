#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "media/source.hpp"

namespace automata {

/// An attachment as text for a model.
struct Document {
  std::string text;
  std::string size;  ///< "3 pages", "120 lines".
  bool is_pdf = false;
  std::string pages_without_text;  ///< See PdfText.
};

/// Takes a PDF, or any text in UTF-8. Throws Cancelled, or an Error that names the cause to the person.
/// `writable` is as for read_pdf.
Document read_document(const SourceFile& file, const std::vector<std::filesystem::path>& writable,
                       const std::stop_token& stop);

}  // namespace automata
