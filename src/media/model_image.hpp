#pragma once

#include <memory>
#include <string>

namespace automata {

/// An image that is ready for a model: upright, and no larger than it can use.
struct ModelImage {
  std::string media_type;
  std::shared_ptr<const std::string> bytes;  ///< Shared, since messages are copied at every step.
  int width = 0;
  int height = 0;
  bool passes = false;  ///< A camera's frame, which is never stored, and soon leaves the context.
};

}  // namespace automata
