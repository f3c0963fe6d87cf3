#include "front/web/router.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

using Parts = std::map<std::string, std::string>;

std::optional<Parts> match_path(std::string_view pattern, std::string_view path) {
  Parts parts;
  while (true) {
    const std::string_view literal = pattern.substr(0, pattern.find('{'));
    if (!consume(path, literal)) return std::nullopt;
    pattern.remove_prefix(literal.size());
    if (pattern.empty()) return path.empty() ? std::optional(parts) : std::nullopt;
    const std::string_view name = pattern.substr(1, pattern.find('}') - 1);
    const std::string_view value = name.ends_with("...") ? path : path.substr(0, path.find('/'));
    if (value.empty()) return std::nullopt;
    parts.emplace(name.substr(0, name.find('.')), decode_url_path(value));
    pattern.remove_prefix(name.size() + 2);
    path.remove_prefix(value.size());
  }
}

int status_for(const std::exception& error) {
  if (const auto* refusal = dynamic_cast<const HttpError*>(&error)) return refusal->status;
  if (dynamic_cast<const OpenElsewhere*>(&error) != nullptr) return 409;
  if (dynamic_cast<const Conflict*>(&error) != nullptr) return 409;
  if (dynamic_cast<const AccessDenied*>(&error) != nullptr) return 403;
  if (dynamic_cast<const NotFound*>(&error) != nullptr) return 404;
  if (dynamic_cast<const Busy*>(&error) != nullptr) return 429;
  if (dynamic_cast<const Cancelled*>(&error) != nullptr) return 503;
  return dynamic_cast<const UsageError*>(&error) != nullptr ? 400 : 500;
}

}  // namespace

void Routes::add(std::string method, std::string pattern, Handler handler) {
  routes_.push_back({std::move(method), std::move(pattern), std::move(handler)});
}

std::vector<std::string> Routes::list() const {
  std::vector<std::string> all;
  all.reserve(routes_.size());
  for (const Route& route : routes_) all.push_back(route.method + " " + route.pattern);
  return all;
}

void Routes::serve(Call& call) const {
  try {
    dispatch(call);
    if (call.reply_) call.answer(Json::object());
  } catch (const std::exception& error) {
    if (call.reply_) call.answer({{"error", error.what()}}, status_for(error));
  }
}

void Routes::dispatch(Call& call) const {
  const std::string method = call.request_.method == "HEAD" ? "GET" : call.request_.method;
  std::string other_method;
  for (const Route& route : routes_) {
    std::optional<Parts> parts = match_path(route.pattern, call.request_.path());
    if (parts && route.method == method) {
      call.parts_ = std::move(*parts);
      return route.handler(call);
    }
    if (parts) other_method = route.method;
  }
  if (!other_method.empty())
    throw HttpError(405, fmt::format("This route does not take {}. Try {}.", method, other_method));
  throw HttpError(404, "There is no such route. The manual's page on the HTTP API lists them.");
}

}  // namespace automata::web
