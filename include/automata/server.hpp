#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "automata/events.hpp"

namespace automata {

struct ServerOptions {
  std::string backend = "llama-cpp";
  /// A GGUF file, or a Hugging Face repository as `owner/name[:quant]`. Empty takes the best that fits.
  std::string model;
  std::string host = "127.0.0.1";
  int port = 8080;
  int parallel = 0;  ///< 0 leaves it to the backend.
  std::optional<bool> thinking;
  std::vector<std::string> backend_args;
  std::filesystem::path provision_script;  ///< As in Settings.
  Listener on_event;
  Approver approve;  ///< Asked before a download of over 5 GB.
};

/// A model server in a child process, which ends with this object, or with our process however that ends.
class ModelServer {
 public:
  /// Gets the model if need be, and returns once the server can answer. Throws Error or Cancelled.
  explicit ModelServer(const ServerOptions& options, const std::stop_token& stop = {});
  ~ModelServer();
  ModelServer(ModelServer&&) noexcept;
  ModelServer& operator=(ModelServer&&) noexcept;

  /// The value for `base_url`.
  std::string url() const;

  /// Returns when the token is triggered. Throws Error, with the log's last lines, if the server dies first.
  void wait(const std::stop_token& stop) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata
