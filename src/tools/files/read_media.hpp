#pragma once

#include <cstddef>
#include <string>

#include "automata/tool.hpp"
#include "media/document.hpp"
#include "workspace/workspace.hpp"

// What read_file does with a file that is not text.
namespace automata {

/// The lines or the pages that a call asks for.
struct ReadRange {
  int first = 1;
  int limit = 0;
  std::size_t bytes_shown = 0;  ///< Of `first`, by the last call, if it is too long for one result.
};

struct ReadPart {
  ToolResult result;
  std::size_t bytes_shown = 0;  ///< Of the range's `first`, if it goes on.
  bool goes_on = false;         ///< Whether a text has more after this part.
};

/// Differs once the file has changed.
std::string stamp_of(const Location& place);

/// All of an image or a PDF. Throws Error past kMaxMediaBytes.
std::string read_media_file(const Location& place, const Fd& file);

ToolResult read_image(const Location& place, const Fd& file, const ToolContext& context);

/// Keeps the text of the last PDF, since a long one is read in many calls.
class PdfReader {
 public:
  explicit PdfReader(const Workspace& workspace) : workspace_(workspace) {}

  ReadPart read(const Location& place, const Fd& file, const ReadRange& range, const ToolContext& context);

 private:
  void load(const Location& place, const Fd& file, const std::stop_token& stop);
  ReadPart read_part(std::size_t page, std::size_t from, std::size_t max_bytes) const;
  std::string note_after(std::size_t page) const;

  const Workspace& workspace_;
  std::string stamp_;  ///< Of the file that `pdf_` came from.
  PdfText pdf_;
};

}  // namespace automata
