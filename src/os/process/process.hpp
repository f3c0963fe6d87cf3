#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/process/programs.hpp"

namespace automata {

/// How to start a child. Descriptors are borrowed; -1 gives the child /dev/null.
struct Launch {
  std::vector<std::string> argv;           ///< The first is a path, not a name to look up.
  std::optional<Environment> environment;  ///< Ours when empty.
  int directory = -1;                      ///< An open directory to start in; ours when -1.
  int input = -1;
  int output = -1;
  int errors = -1;
  std::vector<int> handed_over;  ///< Become 3, 4 and so on. No other descriptor is inherited.
  bool keeps_terminal = false;   ///< Stays in our session and group, so that it can ask for a password.
  /// Runs between fork and exec, so it must be async-signal-safe. False, with errno, stops the launch.
  std::function<bool()> confine;
};

/// A child in a session of its own, with no terminal. Its whole group ends with the object.
class Process {
 public:
  explicit Process(const Launch& launch);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The exit status, or 128 plus the signal, once the child has ended.
  std::optional<int> status() const;

  /// Asks the whole group to end.
  void terminate() const;

  /// Waits for the child, and lets the rest of its group live on.
  void release();

 private:
  pid_t id_ = -1;
};

struct RunLimits {
  std::optional<Seconds> timeout;
  std::stop_token stop;
};

struct RunResult {
  enum class End { exited, timed_out, cancelled, abandoned };
  End end = End::exited;
  int status = -1;
  bool succeeded() const { return end == End::exited && status == 0; }
};

/// Runs the child to its end, without waiting for what it left in the background, which is killed.
/// `on_output` gets stdout, and stderr unless `launch.errors` is set; it returns false to abandon the run.
RunResult run_process(Launch launch, const RunLimits& limits,
                      const std::function<bool(std::string_view)>& on_output);

/// As run_process, and the child's group also ends if we are killed.
RunResult run_tethered(Launch launch, const RunLimits& limits,
                       const std::function<bool(std::string_view)>& on_output);

struct Captured {
  RunResult result;
  std::string output;  ///< The first 64 KiB or so.
};

/// For short helper programs.
Captured capture(std::vector<std::string> argv, const RunLimits& limits = {Seconds(20)});

}  // namespace automata
