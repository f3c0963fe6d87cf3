#pragma once

#include <string>

#include "automata/json.hpp"
#include "launcher/engine.hpp"
#include "launcher/server_slot.hpp"

namespace automata {

/// A server behind the router.
struct Route {
  std::string base_url;
  Engine engine = Engine::llama_cpp;
  ServerNotes notes;
};

struct Routes {
  Route text;
  Route vision;
};

/// In any message, since the model is given them all.
bool holds_image(const Json& request);

/// Gives the request the route's model, and the thinking switch in the form that its engine reads.
void address_to(const Route& route, Json& request);

/// The body of /v1/models.
Json list_models(const Routes& routes);

}  // namespace automata
