#include "launcher/model_router.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "launcher/download/models.hpp"
#include "model/client/probe.hpp"
#include "model/client/server_errors.hpp"
#include "net/url.hpp"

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

// In any message, since the model is given them all.
bool holds_image(const Json& request) {
  return any_is_image(member(request, "messages")) || any_is_image(member(request, "input"));
}

// Gives the request the route's model, and the thinking switch in the form that its engine reads.
void address_to(const Route& route, Json& request) {
  const Json thinking = member(member(request, "chat_template_kwargs"), "enable_thinking");
  request["model"] = route.notes.name_to_send;
  if (spec_of(route.engine).top_level_thinking && thinking.is_boolean() &&
      !request.contains("enable_thinking"))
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

void send_json(HttpReply& reply, int status, const Json& body) {
  reply.send(status, {{"content-type", "application/json"}}, dump(body));
}

// In the form of OpenAI's errors.
void send_error(HttpReply& reply, int status, const std::string& message) {
  const char* type = status == 503   ? "unavailable_error"
                     : status >= 500 ? "server_error"
                                     : "invalid_request_error";
  send_json(reply, status, {{"error", {{"code", status}, {"message", message}, {"type", type}}}});
}

HttpHeaders only(const HttpHeaders& headers, std::initializer_list<std::string> names) {
  HttpHeaders kept;
  for (const std::string& name : names) {
    if (const auto found = headers.find(name); found != headers.end()) kept.insert(*found);
  }
  return kept;
}

class Relay {
 public:
  Relay(const Routes& routes, const IncomingRequest& request, HttpReply& reply)
      : routes_(routes), request_(request), reply_(reply), hang_up_(reply.hang_up()) {}

  void answer() {
    const std::string_view path = request_.path();
    if (request_.method == "POST") return route_by_content();
    if (request_.method != "GET") return send_error(reply_, 405, "The router takes only GET and POST.");
    if (path == "/v1/models" || path == "/models") return send_json(reply_, 200, list_models(routes_));
    if (path == "/health" || path == "/v1/health") return report_health();
    if (path == "/props") return report_props();
    forward(routes_.text, std::nullopt);
  }

 private:
  void route_by_content() {
    std::optional<Json> body = parse_json(request_.body.empty() ? "{}" : std::string_view(request_.body));
    if (!body || !body->is_object())
      return send_error(reply_, 400, "The request's body is not a JSON object.");
    const bool has_image = holds_image(*body);
    const Route& route = has_image ? routes_.vision : routes_.text;
    // The client has planned for the text model, and the server would drop the tools silently.
    if (has_image && !member(*body, "tools").empty() && lacks_tools(route)) {
      return send_error(reply_, 400,
                        fmt::format("The vision model {} does not support tools.", route.notes.model));
    }
    address_to(route, *body);
    forward(route, dump(*body));
  }

  void forward(const Route& route, std::optional<std::string> body) {
    const HttpHeaders sent = only(request_.headers, {"authorization", "x-api-key", "accept"});
    HttpHeaders received;
    bool streaming = false;
    const auto on_headers = [&](int status, const HttpHeaders& headers) {
      received = only(headers, {"content-type", "cache-control", "retry-after", "www-authenticate"});
      streaming = status / 100 == 2 && status != 204;
      if (streaming) reply_.begin(status, received);
    };
    try {
      const HttpResponse response =
          http_.send({.url = server_root(route.base_url) + request_.target,
                      .json = std::move(body),
                      .on_data = [&](int /*status*/, std::string_view bytes) { reply_.write(bytes); },
                      .headers = {sent.begin(), sent.end()},
                      .on_headers = on_headers},
                     hang_up_);
      streaming ? reply_.finish() : reply_.send(response.status, received, response.body);
    } catch (const NetworkError& error) {
      if (streaming) return;  // The reply is left unfinished, so the client sees the break that we saw.
      if (error.kind() == NetworkError::Kind::unreachable) return report_down(route);
      send_error(reply_, 502,
                 fmt::format("The server for {} broke off: {}.", route.notes.model, error.what()));
    }
  }

  // Asked each time, with the client's key, so that the router reveals no more than the server would.
  Probe probe(const Route& route) {
    const std::string authorization = request_.header("authorization");
    const Endpoint endpoint{route.base_url, authorization.substr(authorization.find(' ') + 1),
                            route.notes.name_to_send};
    Probe found = probe_server(http_, endpoint, [](const Event&) {}, hang_up_);
    if (!route.notes.mlx_model.empty()) describe_mlx_model(route.notes.mlx_model, found.info);
    found.info.model = route.notes.model;
    return found;
  }

  bool lacks_tools(const Route& route) { return probe(route).info.tools == false; }

  void report_props() {
    const Probe text = probe(routes_.text);
    if (text.state != Probe::State::ready) return report_down(routes_.text);
    const Probe vision = probe(routes_.vision);
    if (vision.state != Probe::State::ready) return report_down(routes_.vision);
    send_json(reply_, 200, router_props(text.info, vision.info));
  }

  void report_health() {
    for (const Route* route : {&routes_.text, &routes_.vision}) {
      try {
        if (http_.send({.url = server_root(route->base_url) + "/health"}, hang_up_).status == 503)
          return report_down(*route);
      } catch (const NetworkError&) {
        return report_down(*route);
      }
    }
    send_json(reply_, 200, {{"status", "ok"}});
  }

  // As llama-server says it, so that clients wait.
  void report_down(const Route& route) {
    send_error(reply_, 503,
               fmt::format("Loading model: the server for {} is being started again.", route.notes.model));
  }

  const Routes& routes_;
  const IncomingRequest& request_;
  HttpReply& reply_;
  std::stop_token hang_up_;
  HttpClient http_;
};

// Answers one request, and blocks until that is done or the client hangs up.
void relay(const Routes& routes, const IncomingRequest& request, HttpReply reply) {
  try {
    Relay(routes, request, reply).answer();
  } catch (const Cancelled&) {
    return;  // Our own connection has closed with it, which is how the server learns to stop.
  } catch (const KeyRefused&) {
    send_error(reply, 401, "The model server wants its API key.");
  } catch (const std::exception& error) {
    send_error(reply, 502, error.what());
  }
}

bool is_loopback_name(const std::string& authority) {
  const std::optional<Url> url = parse_url("http://" + authority);
  return url && url->is_loopback();
}

// A page's script always sends its Origin, except to read from its own, which then shows in Host.
bool may_come_from_a_page(const IncomingRequest& request, bool loopback_only) {
  return request.headers.contains("origin") ||
         (loopback_only && request.headers.contains("host") && !is_loopback_name(request.header("host")));
}

}  // namespace

Router::Router(const std::string& host, int port)
    : loopback_only_(is_loopback_only(host)), server_(host, port, std::bind_front(&Router::accept, this)) {}

void Router::open(const Route& text, const Route& vision) {
  const std::scoped_lock lock(mutex_);
  routes_ = {text, vision};
}

void Router::accept(IncomingRequest request, HttpReply reply) {
  if (may_come_from_a_page(request, loopback_only_)) {
    return send_error(reply, 403,
                      "The router does not serve web pages: it refuses a request with an Origin, and on "
                      "loopback one for any other Host.");
  }
  const std::scoped_lock lock(mutex_);
  if (!routes_) return send_error(reply, 503, "Loading model");
  requests_.remove_if(
      [](const std::future<void>& one) { return one.wait_for(Seconds(0)) == std::future_status::ready; });
  requests_.push_back(std::async(std::launch::async, relay, *routes_, std::move(request), std::move(reply)));
}

std::vector<std::string> flags_behind_router(const std::vector<std::string>& flags, const Role& role,
                                             Engine text_engine) {
  std::vector<std::string> kept;
  bool keeps = !role.for_images;  // Holds for a flag's values too.
  for (const std::string& word : flags) {
    const std::span flag(&word, 1);
    if (names_projector(flag)) {
      keeps = role.for_images;
    } else if (has_flag(flag, {"--alias", "-a", "--chat-template", "--chat-template-file", "--lora",
                               "--model-draft", "--spec-draft-model", "-md", "--no-mmproj"})) {
      keeps = !role.for_images;
    } else if (word.starts_with('-') && word.find_first_not_of("-.0123456789") != std::string::npos) {
      keeps = role.engine == text_engine;
    }
    if (keeps) kept.push_back(word);
  }
  return kept;
}

}  // namespace automata
