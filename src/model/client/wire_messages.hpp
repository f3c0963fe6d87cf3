#pragma once

#include "model/client/probe.hpp"
#include "model/model.hpp"

namespace automata {

/// Writes the `messages` of requests, in a form that the model's template accepts and renders as the model
/// wrote them. Each request repeats most of the last, so it keeps that one's text.
class MessageWriter {
 public:
  /// A JSON array.
  std::string write(const Request& request, const ServerInfo& server);

 private:
  struct Written {
    Message message;
    std::string json;
  };

  std::vector<Written> last_;
  std::string reasoning_field_;
};

}  // namespace automata
