#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/error.hpp"
#include "automata/events.hpp"
#include "os/environment.hpp"
#include "os/fd.hpp"

namespace automata {

/// What the process that starts a server leaves for those that find it.
struct ServerNotes {
  std::string model;
  std::string asked_for;
  bool thinking = false;
  std::string saved_prompt;                       ///< The file's name; empty if the engine cannot save one.
  std::string mlx_model;                          ///< What an MLX server was given as its model.
  std::string name_to_send;                       ///< MLX would load a model of any other name.
  std::map<std::string, std::int64_t> downloads;  ///< The sizes of repositories that MLX has yet to fetch.

  /// Whether this is the model that settings name; any will do for none.
  bool serves(const std::string& wanted) const;
};

struct ServerCommand {
  std::vector<std::string> argv;
  Environment environment;
  ServerNotes notes;
};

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

  /// Returns the first hold on it.
  Fd start(const ServerCommand& command, Fd claim) const;

  ServerNotes notes() const;
  void write_notes(const ServerNotes& notes) const;

  /// Whether the latest server has answered.
  bool was_ready() const;
  void mark_ready() const;

  /// Whether it then exited unasked.
  bool has_crashed() const;

  /// `summary`, then the cause if the log shows one, then the log's last lines.
  std::string failure_report(const std::string& summary = "The model server stopped.") const;

  std::filesystem::path log() const { return file(".log"); }
  std::filesystem::path prompts_directory() const { return file(".prompts"); }

 private:
  std::filesystem::path file(const std::string& extension) const { return stem_ + extension; }
  std::string stem_;
};

/// A base URL without its /v1.
inline std::string server_root(const std::string& base_url) {
  return base_url.substr(0, base_url.rfind("/v1"));
}

/// Throws Error if another program listens there. `purpose` explains a port that the user did not name.
void require_free_port(const std::string& host, int port, const std::string& purpose = "");

enum class ReadyCheck {
  health,  ///< Enough for a server that reports healthy only once it has run the model.
  answer,  ///< The model generates a token.
};

/// Returns once the slot's server passes the check. Throws Error, with the end of the log, if it never will.
void wait_until_ready(const ServerSlot& slot, const std::string& base_url, ReadyCheck check,
                      const Listener& notify, const std::stop_token& stop);

}  // namespace automata
