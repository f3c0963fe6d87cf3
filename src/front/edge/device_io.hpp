#pragma once

#include "front/edge/link.hpp"
#include "front/edge/media_requests.hpp"
#include "front/edge/playback.hpp"

namespace automata::edge {

/// The parts of a connected device that outlast its sessions. Any thread may use them.
struct DeviceIo {
  explicit DeviceIo(std::shared_ptr<WebSocket> socket) : link(std::move(socket)) {}

  Link link;
  Playback playback;
  MediaRequests desk{link};
};

}  // namespace automata::edge
