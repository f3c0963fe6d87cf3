#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "automata/server.hpp"
#include "os/fd.hpp"

namespace automata {

/// The files by which our processes find the server that one of them started on a port.
class ServerSlot {
 public:
  /// A `shared` server is one that agents start, and hold for each other. The other kind has one owner.
  ServerSlot(int port, bool shared);

  /// Whether a server has ever been started here.
  bool was_used() const;

  /// A hold on the running server; empty if there is none, or it is stopping.
  Fd join() const;

  /// The right to start one; empty while one is starting, running or stopping.
  Fd claim() const;

  bool is_running() const { return was_used() && !claim(); }

  /// Whether the server that is running was started with thinking on.
  bool thinks() const;

  /// The model that the server was started with, unless that is `wanted`, or any will do.
  std::optional<std::string> model_other_than(const std::string& wanted) const;

  std::string saved_prompt_name() const;

  /// Gets the engine and the model, starts the server, and returns the first hold on it.
  Fd start(const ServerOptions& options, Fd claim, const std::stop_token& stop) const;

  /// Throws Error, with the end of the log, if the server stops first.
  void wait_until_ready(const std::string& base_url, const Listener& notify,
                        const std::stop_token& stop) const;

  [[noreturn]] void report_death() const;

 private:
  std::filesystem::path file(const std::string& extension) const { return stem_ + extension; }
  std::string stem_;
};

}  // namespace automata
