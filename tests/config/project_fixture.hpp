#pragma once

#include <gmock/gmock.h>

#include <string>

#include "automata/error.hpp"
#include "automata/settings.hpp"
#include "support/scratch_home.hpp"

namespace automata {

/// An empty project, whose user has no settings and trusts nothing.
class ProjectFixture : public testing::Test {
 protected:
  /// Returns the file's path.
  std::string write(const fs::path& name, const std::string& content) const {
    const fs::path file = project / name;
    fs::create_directories(file.parent_path());
    replace_file(file, content);
    return file.string();
  }

  Settings load() const { return load_settings({.folder = project}); }

  /// Why the settings are refused; empty if they load.
  std::string load_error() const {
    try {
      load();
      return "";
    } catch (const UsageError& error) {
      return error.what();
    }
  }

  ScratchHome home;
  fs::path project = real_path(home.project());
};

}  // namespace automata
