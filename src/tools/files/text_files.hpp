#pragma once

#include <string>
#include <string_view>

#include "automata/tool.hpp"
#include "workspace/workspace.hpp"

// What the file tools share. Errors are worded for the model.
namespace automata {

/// The most that the tools write or edit, in bytes.
inline constexpr std::int64_t kLargestTextFile = std::int64_t{16} << 20;

/// Throws unless something is there; the message names a near name if there is one.
void require_present(const Location& place);

/// Throws unless it is a regular file that can be read.
Fd open_regular(const Location& place);

/// Throws, naming the cause, if the bytes are binary or not UTF-8.
void require_text(std::string_view bytes, const std::string& path);

/// The whole of a text file. Throws past 16 MiB.
MaskedText read_as_shown(Workspace& workspace, const Location& place);

/// Writes the file, and returns the diff and the line for the person.
ToolResult save_text(const Location& place, const MaskedText& before, const MaskedText& after);

/// Tells the model the real name, if it had misspelt it; otherwise empty.
std::string respelling_note(const Location& place);

/// `text` with the line ends that `file` uses.
std::string with_line_ends_of(std::string_view file, std::string_view text);

}  // namespace automata
