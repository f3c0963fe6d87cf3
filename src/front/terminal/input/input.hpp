#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace automata::terminal {

/// Where a chat's requests come from.
class Input {
 public:
  using Job = std::function<void(const std::stop_token&)>;
  using Steer = std::function<void(const std::string&)>;

  virtual ~Input() = default;

  /// The next request or command, which has been shown. Empty at the end of input. Throws Cancelled.
  virtual std::optional<std::string> next() = 0;

  /// Runs the job to its end, and throws what it throws. Messages sent meanwhile go to `steer`, if there is
  /// one, and otherwise wait for next().
  virtual void attend(const Job& job, const Steer& steer) = 0;

  /// Puts a message that was not sent back where the person can change it.
  virtual void give_back(const std::string& message) = 0;
};

}  // namespace automata::terminal
