#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "workspace/workspace.hpp"

// What the runtime puts before the person's words. It goes there, and not into the system prompt, because it
// changes, and a changed system prompt makes the server read everything again.
namespace automata {

/// One line.
std::string time_preface(const Settings& settings);

struct FilesPreface {
  std::string text;
  std::vector<std::string> shown;  ///< The files whose whole content it holds.
  std::vector<std::string> names;  ///< The folder's files.
  bool lists_all = false;
};

/// The names of the folder's files, and the content of the small ones that the request is about. That saves a
/// weak model the steps in which it most often goes astray.
FilesPreface files_preface(Workspace& workspace, const std::string& request, std::size_t max_bytes);

}  // namespace automata
