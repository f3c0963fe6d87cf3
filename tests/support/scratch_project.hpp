#pragma once

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "support/scratch_home.hpp"
#include "workspace/project_files.hpp"

namespace automata {

/// An open workspace that holds the given files.
struct ScratchProject {
  using Files = std::map<std::string, std::string>;

  explicit ScratchProject(const Files& files) {
    for (const auto& [path, content] : files) {
      fs::create_directories((home.project() / path).parent_path());
      std::ofstream(home.project() / path) << content;
    }
    workspace.open(home.project());
  }

  std::vector<std::string> paths() const { return list_project(workspace, {}); }

  ScratchHome home;
  Settings settings{.workdir = home.project(), .in_place = true};
  Workspace workspace{settings};
};

}  // namespace automata
