#pragma once

#include <span>
#include <string_view>

namespace automata::web {

/// A file of frontend/, as the build put it into the program.
struct Asset {
  std::string_view path;  ///< Such as "/app.js".
  std::string_view content_type;
  std::string_view digest;  ///< Changes with the content.
  std::string_view bytes;
  std::string_view gzipped;
};

std::span<const Asset> assets();

}  // namespace automata::web
