#pragma once

#include <cstdlib>
#include <string>

#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {

/// While it lives, the store, the caches and the user-wide settings are in a temporary directory.
class ScratchHome {
 public:
  ScratchHome() {
    for (const char* name : kVariables) ::setenv(name, (directory_.path() / name).c_str(), 1);
    fs::create_directory(project());
  }
  ~ScratchHome() {
    for (const char* name : kVariables) {
      if (before_.contains(name)) {
        ::setenv(name, before_.at(name).c_str(), 1);
      } else {
        ::unsetenv(name);
      }
    }
  }
  ScratchHome(const ScratchHome&) = delete;
  ScratchHome& operator=(const ScratchHome&) = delete;

  fs::path project() const { return directory_.path() / "project"; }

 private:
  static constexpr auto kVariables = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
  Environment before_ = current_environment();
  TemporaryDirectory directory_;
};

}  // namespace automata
