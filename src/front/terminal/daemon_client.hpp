#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

#include "automata/json.hpp"
#include "front/terminal/words.hpp"
#include "net/http_client.hpp"

namespace automata::terminal {

/// The HTTP API of this data directory's daemon. Any thread may call it. Methods throw Error or Cancelled.
class DaemonClient {
 public:
  static constexpr Seconds kUsualPatience{20};

  explicit DaemonClient(Words words) : words_(words) {}

  /// Looks up its address and token, which a restart may have changed, and returns the address.
  std::string find(const std::stop_token& stop);

  Json get(const std::string& path, const std::stop_token& stop, Seconds patience = kUsualPatience);

  /// `action` is one of the main conversation's routes, such as "undo". A `patience` of 0 has no end.
  Json act(const std::string& action, const Json& body, const std::stop_token& stop,
           Seconds patience = kUsualPatience);

  /// Of a message that a stop has set aside.
  void discard_unsent(const std::string& id, const std::stop_token& stop);

  /// Passes on the main conversation's events until the stream ends.
  void listen(const std::function<void(const Json&)>& on_event, const std::stop_token& stop);

 private:
  Json send(const std::string& path, HttpRequest request, Seconds patience, const std::stop_token& stop);

  const Words words_;
  std::mutex mutex_;
  std::string url_;
  std::string token_;
};

}  // namespace automata::terminal
