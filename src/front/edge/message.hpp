#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace automata::edge {

/// What a device has asked for beyond the plain protocol.
struct Features {
  bool streaming = false;
  bool interrupt = false;
  bool text = false;
  bool any() const { return streaming || interrupt || text; }
};

namespace message {

struct Unknown {};

struct Status {
  enum class State { unchanged, active, disconnected };
  State state = State::unchanged;
  std::optional<Features> features;
  std::optional<bool> watch;
  std::optional<bool> headphones;
};

struct Vision {
  std::string file;  ///< Empty when the camera is off.
  std::string request_id;
  bool is_for_watching = false;
};

struct Audio {
  std::string file;
  std::string request_id;
  bool is_push_to_talk = false;
};

struct Text {
  std::string text;
};

struct Sounding {
  bool has_started = false;
};

struct Refusal {
  std::string request_id;
};

struct Interrupt {
  bool keeps_input = false;
};

struct SessionEnd {};

}  // namespace message

using DeviceMessage =
    std::variant<message::Unknown, message::Status, message::Vision, message::Audio, message::Text,
                 message::Sounding, message::Refusal, message::Interrupt, message::SessionEnd>;

/// Throws UsageError for a malformed one. Of an image, only the header is checked.
DeviceMessage parse_message(std::string_view text);

}  // namespace automata::edge
