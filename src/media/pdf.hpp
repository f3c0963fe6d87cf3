#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// The text of a PDF, of which at least one page has some.
struct PdfText {
  std::vector<std::string> pages;

  /// Under a line with its number, which counts from 1. One with no text says so.
  std::string page_with_heading(std::size_t number) const;

  /// The numbers of the pages with no text, as in "2, 5-7". Empty if there are none.
  std::string pages_without_text() const;
};

/// Has pdftotext read the file, in a child process with limits on time, memory and output. A pdftotext inside
/// the `writable` directories is not used. Throws Cancelled, or an Error that calls the file `name` and tells
/// scanned, encrypted and broken apart.
PdfText read_pdf(std::string_view file, std::string_view name,
                 const std::vector<std::filesystem::path>& writable, const std::stop_token& stop);

}  // namespace automata
