#pragma once

#include "front/edge/device_link.hpp"
#include "front/edge/media_requests.hpp"
#include "front/edge/playback.hpp"

namespace automata::edge {

/// The parts of a connected device that outlast its sessions. Any thread may use them.
struct DeviceIo {
  explicit DeviceIo(std::shared_ptr<WebSocket> socket) : link(std::move(socket)) {}

  DeviceLink link;
  Playback playback;
  MediaRequests media{link};
};

}  // namespace automata::edge
