#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "os/fd.hpp"
#include "os/process/process.hpp"

namespace automata {

/// A long-lived child that we talk to through its standard streams. A thread of its own moves the bytes, so
/// neither side can block the other. The child's group ends even if we are killed.
class PipedProcess {
 public:
  /// Called on that thread. What they throw ends the child, and is the cause that `ended` is given.
  struct Readers {
    std::function<void(std::string_view)> output;
    std::function<void(std::string_view)> errors;
    /// The last call, with a sentence such as "It exited with status 1." It must not throw.
    std::function<void(const std::string& cause)> ended;
  };

  /// A program that is no path is looked up on the child's own PATH.
  PipedProcess(Launch launch, Readers readers);

  /// Sends what is queued and closes the child's input. SIGTERM follows after 1 s, and SIGKILL 2 s later.
  ~PipedProcess() = default;

  /// Queues the bytes, from any thread. Throws Error once 64 MiB lie unread.
  void write(std::string_view bytes);

 private:
  void serve(const std::stop_token& stop);
  std::string pump_until_end(const std::stop_token& stop);
  bool pump(Seconds patience);
  void wind_down();
  void wake() const;
  bool has_unsent();

  Readers readers_;
  Pipe input_;  ///< We keep the read end too, so that writing to a dead child raises no SIGPIPE.
  Pipe output_;
  Pipe errors_;
  Pipe lifeline_;
  Pipe wake_;
  std::optional<Process> child_;
  std::mutex mutex_;
  std::string unsent_;
  std::jthread thread_;
};

}  // namespace automata
