#pragma once

#include <condition_variable>
#include <map>
#include <stop_token>

#include "front/edge/device_link.hpp"
#include "os/clock.hpp"

namespace automata::edge {

enum class Sensor { camera, microphone };

/// Asks one device for an image or a recording, and hands the answer to whoever waits. For any thread.
class MediaRequests {
 public:
  explicit MediaRequests(DeviceLink& link) : link_(link) {}

  /// Returns the file. Throws Cancelled, or an Error for the model.
  std::string ask(Sensor sensor, const std::string& reason, Seconds timeout, const std::stop_token& stop);

  /// Whether we made the id. An input with such an id is never an ordinary one, however late it is.
  static bool is_ours(std::string_view request_id);

  void answer(const std::string& request_id, Sensor sensor, std::string file);
  void refuse(const std::string& request_id);
  /// The device has gone.
  void close();

 private:
  struct Request {
    Sensor sensor = Sensor::camera;
    std::optional<std::string> file;  ///< Empty text is a refusal.
  };

  DeviceLink& link_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::string, Request> waiting_;
  bool is_closed_ = false;
};

}  // namespace automata::edge
