#pragma once

#include <atomic>
#include <optional>
#include <stop_token>
#include <string>

#include "mcp/transport/log_tail.hpp"
#include "os/process/piped_process.hpp"
#include "speech/speech_supplies.hpp"

namespace automata {

/// A speech program on a loopback port. It ends with this object, or with us, however we end.
class SpeechServer {
 public:
  /// Starts it, without waiting.
  SpeechServer(SpeechProgram program, int port, Environment environment);

  const std::string& name() const { return program_.name; }
  std::string url() const;

  /// Throws Error, with its last output, if it ends first or never answers.
  void wait_until_ready(const std::stop_token& stop);

  bool has_ended() const { return has_ended_; }
  /// Once it has: how, and with what last output.
  std::string last_words() const;
  /// Throws Error instead if it keeps ending.
  void restart(const std::stop_token& stop);

 private:
  void start();

  SpeechProgram program_;
  int port_;
  Environment environment_;
  Stopwatch up_;
  int short_lives_ = 0;
  mcp::LogTail log_;
  std::string cause_;  ///< Written before the next is set.
  std::atomic<bool> has_ended_ = false;
  std::optional<PipedProcess> process_;
};

}  // namespace automata
