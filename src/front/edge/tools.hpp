#pragma once

#include "front/edge/device_io.hpp"
#include "front/edge/shared_state.hpp"

namespace automata::edge {

/// The device to ask. Null if none is connected.
using IoOf = std::function<std::shared_ptr<DeviceIo>()>;

// They must not outlive `shared`.
Tool get_image_tool(SharedState& shared, IoOf io_of);
Tool get_audio_tool(SharedState& shared, IoOf io_of);

/// `open` gets the words to begin with, which may be empty, and is false if no device is connected.
Tool use_device_tool(bool takes_words, std::function<bool(const std::string&)> open);

/// `end` is false if no session is open.
Tool end_session_tool(std::function<bool()> end);

}  // namespace automata::edge
