#pragma once

#include "workspace/workspace.hpp"

namespace automata {

/// A stored conversation goes on where it began, whichever directory we were started in.
inline void go_on_in_directory(Settings& settings, const std::filesystem::path& directory) {
  if (directory.empty() || settings.tools.empty()) return;
  settings.in_place = !is_conversation_directory(directory.filename().string());
  settings.workdir = settings.in_place ? directory : directory.parent_path();
}

}  // namespace automata
