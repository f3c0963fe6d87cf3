#pragma once

#include "resident/reports.hpp"
#include "resident/surroundings.hpp"

namespace automata::resident {

/// The `notify_user` of one check-in, or of one run of a task.
class UnaskedReports {
 public:
  struct Rules {
    std::string source;
    RepeatGuard guard;
    /// Of a task, which is late if it reports long after. It keeps no quiet hours.
    std::optional<Moment> due;
  };

  UnaskedReports(const Surroundings& world, Database& store, Rules rules)
      : world_(world), store_(store), rules_(std::move(rules)), began_(world.clock()) {}

  /// It must not outlive this object.
  Tool tool();

  /// Whether the model has had its say, even if that was dropped.
  bool was_used() const { return was_used_; }

  /// As the tool does. False if it was dropped.
  bool send(Notification report);

  /// For the request: the last reports, so that the model need not try them again. Empty if there are none.
  std::string recent(std::chrono::hours within) const;

 private:
  ToolResult call(const Json& arguments);

  const Surroundings& world_;
  Database& store_;
  Rules rules_;
  Moment began_;
  int sent_ = 0;
  bool was_used_ = false;
};

}  // namespace automata::resident
