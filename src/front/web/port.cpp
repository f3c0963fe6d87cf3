#include "front/web/port.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "front/web/routes/site_routes.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

HttpLimits limits_of(PortKind kind, decltype(HttpLimits::screen) screen) {
  if (kind == PortKind::web)
    return {.body_bytes = kMaxBodyBytes, .connections = 512, .screen = std::move(screen)};
  return {.body_bytes = 4096, .connections = 128, .screen = std::move(screen), .newest_wins = true};
}

}  // namespace

Port::Port(const Options& options, const Settings& settings, const std::string& token,
           const std::function<Routes(Guard&)>& make_routes)
    : options_(options),
      guard_(token, options.host, settings.web.host_names, settings.edge.origins),
      routes_(make_routes(guard_)),
      server_(options.host, options.number, std::bind_front(&Port::take, this),
              limits_of(options.kind, std::bind_front(&Port::screen, this)), options.tls,
              {.is_for = std::bind_front(&Port::is_for_the_socket, this), .accept = options.on_device}) {}

std::string Port::authority() const {
  return fmt::format("{}:{}", host_in_url(local_address_for(options_.host)), number());
}

bool Port::is_for_the_socket(const IncomingRequest& request) const {
  return options_.on_device && contains(ascii_lower(request.header("upgrade")), "websocket") &&
         (request.path() == "/edge" || (options_.kind == PortKind::edge && request.path() == "/"));
}

std::optional<HttpRefusal> Port::screen(const IncomingRequest& request) const {
  if (is_for_the_socket(request)) return guard_.check_device(request);
  if (std::optional<HttpRefusal> refusal = guard_.check_place(request)) return refusal;
  if (is_for_the_page(request) || (options_.kind == PortKind::edge && guard_.has_token_in_query(request)))
    return std::nullopt;
  return guard_.check_token(request);
}

void Port::take(IncomingRequest request, HttpReply reply) {
  calls_.remove_if(
      [](const std::future<void>& call) { return call.wait_for(Seconds(0)) == std::future_status::ready; });
  calls_.push_back(std::async(
      std::launch::async,
      [this](IncomingRequest taken, HttpReply duty) {
        Call call(std::move(taken), std::move(duty));
        routes_.serve(call);
      },
      std::move(request), std::move(reply)));
}

}  // namespace automata::web
