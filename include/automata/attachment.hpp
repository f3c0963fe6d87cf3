#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace automata {

inline constexpr std::size_t kMaxAttachments = 32;  ///< Of one request.

/// An image or a document that goes with a request. Its kind is detected from its content.
struct Attachment {
  std::string source;                ///< A path or an http(s) URL; with `bytes`, only the file's name.
  std::optional<std::string> bytes;  ///< The content, where the caller already holds it.
};

/// An image as a file holds it, such as the bytes of a PNG or a JPEG.
struct Image {
  std::string bytes;
};

}  // namespace automata
