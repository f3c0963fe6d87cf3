#include "launcher/router/router.hpp"

#include "launcher/router/relay.hpp"
#include "net/hosts.hpp"
#include "net/url.hpp"

namespace automata {
namespace {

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
    : loopback_only_(is_loopback_only(host)), server_(host, port, std::bind_front(&Router::take, this)) {}

void Router::open(const Route& text, const Route& vision) {
  const std::scoped_lock lock(mutex_);
  routes_ = {text, vision};
}

void Router::take(IncomingRequest request, HttpReply reply) {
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

}  // namespace automata
