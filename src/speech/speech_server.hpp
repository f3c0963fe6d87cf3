#pragma once

#include <atomic>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "mcp/transport/log_tail.hpp"
#include "os/process/process.hpp"

// The servers of `local-automata speech`.
namespace automata {

struct SpeechProgram {
  std::string name;               ///< For the user, with its model or voice.
  std::vector<std::string> argv;  ///< It takes --host and --port besides.
};

/// Chooses a program and a model, and gets whichever is missing. So does the next.
SpeechProgram stt_program(const Settings& settings, const std::stop_token& stop);

/// Nothing if we know no voice for the language.
std::optional<SpeechProgram> tts_program(const Settings& settings, const std::stop_token& stop);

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
  /// After it has ended: the cause and its last output.
  std::string exit_message() const;
  /// Throws Error instead if it keeps ending.
  void restart(const std::stop_token& stop);

 private:
  void start();

  SpeechProgram program_;
  int port_;
  Environment environment_;
  Stopwatch uptime_;
  int quick_exits_ = 0;
  mcp::LogTail log_;
  std::string cause_;  ///< Written before the next is set.
  std::atomic<bool> has_ended_ = false;
  std::optional<BackgroundProcess> process_;
};

}  // namespace automata
