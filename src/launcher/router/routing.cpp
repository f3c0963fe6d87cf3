#include "launcher/router/routing.hpp"

#include <algorithm>

#include "base/json.hpp"

namespace automata {
namespace {

// Messages, their parts, and the parts of a tool's result.
bool any_is_image(const Json& items) {
  return items.is_array() && std::any_of(items.begin(), items.end(), [](const Json& item) {
           const std::string type = text_at(item, "type");
           return type == "image_url" || type == "input_image" || type == "image" ||
                  any_is_image(member(item, "content"));
         });
}

}  // namespace

bool holds_image(const Json& request) {
  return any_is_image(member(request, "messages")) || any_is_image(member(request, "input"));
}

void address_to(const Route& route, Json& request) {
  const Json thinking = member(member(request, "chat_template_kwargs"), "enable_thinking");
  request["model"] = route.notes.name_to_send;
  if (route.engine == Engine::mlx_vlm && thinking.is_boolean() && !request.contains("enable_thinking"))
    request["enable_thinking"] = thinking;
}

Json list_models(const Routes& routes) {
  const auto entry = [](const Route& route) -> Json {
    return {{"id", route.notes.model}, {"object", "model"}, {"created", 0}, {"owned_by", "local-automata"}};
  };
  Json models = Json::array({entry(routes.text)});
  if (routes.vision.notes.model != routes.text.notes.model) models.push_back(entry(routes.vision));
  return {{"object", "list"}, {"data", models}};
}

}  // namespace automata
