#pragma once

#include <functional>
#include <string>
#include <vector>

#include "automata/settings.hpp"

namespace automata::web {

/// The settings, read afresh for each use, so that a corrected agent.toml needs no restart.
class Profiles {
 public:
  /// `first` is what `request` gave at the start.
  Profiles(Settings first, SettingsRequest request, bool is_daemon)
      : first_(std::move(first)), request_(std::move(request)), is_daemon_(is_daemon) {}

  const Settings& first() const { return first_; }

  /// Throws UsageError, as load_settings does.
  Settings load(const std::string& profile, const Approver& approve = {}) const;

  /// For looking at or deleting an old conversation, whose profile may be gone.
  Settings load_or_first(const std::string& profile) const;

  /// One for each pair of `workdir` and profile that our conversations can have.
  std::vector<Settings> places() const;

 private:
  Settings first_;
  SettingsRequest request_;
  bool is_daemon_;
};

}  // namespace automata::web
