#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "workspace/workspace.hpp"

namespace automata {

/// Up to 50,000 paths, the shallow ones first, without those that are hidden, generated or ignored by git.
std::vector<std::string> list_project(const Workspace& workspace, const std::stop_token& stop);

/// With its secrets unmasked. Empty if it is no text, is a link, is larger than `max_bytes` or may not be
/// read.
std::optional<std::string> read_project_file(const Workspace& workspace, const std::string& path,
                                             std::size_t max_bytes = std::size_t{1} << 20);

struct NamedFile {
  std::string path;
  std::size_t line = 0;  ///< From 1, if a stack trace or a compiler gave one.
};

/// Whether the text has what looks like the name of a file to be made: a relative one that none of `paths`
/// has.
bool names_new_file(std::string_view text, const std::vector<std::string>& paths);

/// Those of `paths` that the text names, by path or by a name that few files have, in its order.
std::vector<NamedFile> files_named_in(std::string_view text, const std::vector<std::string>& paths);

}  // namespace automata
