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
  std::string backend = "llama-cpp";  ///< Or "mlx", "mlx-vlm" or "router".
  /// A GGUF file, a directory for MLX, or a Hugging Face repository as `owner/name[:quant]`.
  /// Empty takes the best that fits.
  std::string model;
  std::string host = "127.0.0.1";
  int port = 8080;
  int parallel = 0;  ///< 0 leaves it to the backend.
  std::optional<bool> thinking;
  std::vector<std::string> backend_args;
  std::filesystem::path provision_script;  ///< As in Settings.
  Listener on_event;
  Approver approve;          ///< Asked before a download of over 5 GB.
  std::string vision_model;  ///< The router's second model. Other backends serve it when `model` is empty.
  int instances = 1;         ///< The number of servers, on `port` and those that follow.
  /// Directories that a model's commands can write. No program is taken from them.
  std::vector<std::filesystem::path> writable_folders;
};

/// Model servers in child processes, which end with this object, or with our process however that ends.
/// The router runs in this process, on threads of its own.
class ModelServer {
 public:
  /// Gets the model if needed, and returns once the server can answer. Throws Error or Cancelled.
  explicit ModelServer(const ServerOptions& options, const std::stop_token& stop = {});
  ~ModelServer();
  ModelServer(ModelServer&&) noexcept;
  ModelServer& operator=(ModelServer&&) noexcept;

  /// The value for `base_url`.
  std::string url() const;

  /// One for each instance.
  std::vector<std::string> urls() const;

  /// Returns when the token is triggered. Until then, a server that crashes is started again, with a Notice.
  /// Throws Error, with the log's last lines, if it will not start.
  void wait(const std::stop_token& stop) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace automata
