#include "launcher/router/relay.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "launcher/download/mlx_files.hpp"
#include "model/client/router_props.hpp"
#include "model/client/server_errors.hpp"

namespace automata {
namespace {

void send_json(HttpReply& reply, int status, const Json& body) {
  reply.send(status, {{"content-type", "application/json"}}, dump(body));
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
    pass_on(routes_.text, std::nullopt);
  }

 private:
  void route_by_content() {
    std::optional<Json> body = parse_json(request_.body.empty() ? "{}" : std::string_view(request_.body));
    if (!body || !body->is_object())
      return send_error(reply_, 400, "The request's body is not a JSON object.");
    const bool has_image = holds_image(*body);
    const Route& route = has_image ? routes_.vision : routes_.text;
    // The client has planned for the text model, and the server would drop the tools without a word.
    if (has_image && !member(*body, "tools").empty() && lacks_tools(route)) {
      return send_error(reply_, 400,
                        fmt::format("The vision model {} does not support tools.", route.notes.model));
    }
    address_to(route, *body);
    pass_on(route, dump(*body));
  }

  void pass_on(const Route& route, std::optional<std::string> body) {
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

  // Asked each time, and with the client's key, so that the router gives away nothing that the server would
  // not.
  Probe probe(const Route& route) {
    const std::string authorization = request_.header("authorization");
    const Endpoint endpoint{route.base_url, authorization.substr(authorization.find(' ') + 1),
                            route.notes.name_to_send};
    Probe found = probe_server(http_, endpoint, [](const Event&) {}, hang_up_);
    if (route.engine != Engine::llama_cpp) describe_mlx_model(route.notes.mlx_model, found.info);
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

}  // namespace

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

void send_error(HttpReply& reply, int status, const std::string& message) {
  const char* type = status == 503   ? "unavailable_error"
                     : status >= 500 ? "server_error"
                                     : "invalid_request_error";
  send_json(reply, status, {{"error", {{"code", status}, {"message", message}, {"type", type}}}});
}

}  // namespace automata
