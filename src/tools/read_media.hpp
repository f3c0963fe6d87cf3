#pragma once

#include <cstddef>
#include <string>

#include "automata/tool.hpp"
#include "media/pdf.hpp"
#include "workspace/workspace.hpp"

// What read_file does with a file that is not text.
namespace automata {

ToolResult read_picture(const Location& place, const Fd& file, const ToolContext& context);

/// Keeps the text of the last PDF, since a long one is read in many calls.
class PdfReader {
 public:
  explicit PdfReader(const Workspace& workspace) : workspace_(workspace) {}

  /// Whole pages from `first` on. One that is too long by itself comes in parts, one for each call with that
  /// `first`.
  ToolResult read(const Location& place, const Fd& file, std::size_t first, std::size_t limit,
                  const ToolContext& context);

 private:
  struct Bookmark {
    std::size_t page = 0;
    std::size_t bytes_shown = 0;
  };

  void load(const Location& place, const Fd& file, const std::stop_token& stop);
  ToolResult read_part(std::size_t page, std::size_t from, std::size_t max_bytes);
  std::string note_after(std::size_t page) const;

  const Workspace& workspace_;
  std::string stamp_;  ///< Of the file that `pdf_` came from.
  PdfText pdf_;
  Bookmark bookmark_;
};

}  // namespace automata
