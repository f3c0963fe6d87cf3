#include "front/web/guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

// A browser lets no plain page replace a Secure cookie, so that one needs a name of its own.
constexpr auto kSecurePrefix = "__Host-";

bool is_address(const std::string& name) {
  return contains(name, ":") || (!name.empty() && name.find_first_not_of("0123456789.") == std::string::npos);
}

// By their digests, so that the time taken tells nothing.
bool is_same_secret(std::string_view offered, std::string_view secret) {
  return !secret.empty() && sha256(offered) == sha256(secret);
}

bool has_cookie(const IncomingRequest& request, const std::string& name, std::string_view secret) {
  const std::string cookies = request.header("cookie");
  return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
    cookie = trim(cookie);
    return consume(cookie, name + "=") && is_same_secret(cookie, secret);
  });
}

std::string cookie_header(const std::string& name, const std::string& value, int seconds, bool is_secure) {
  return fmt::format("{}{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}",
                     is_secure ? kSecurePrefix : "", name, value, seconds, is_secure ? "; Secure" : "");
}

}  // namespace

std::string name_in(const std::string& authority) {
  if (authority.find_first_of("@/?#\\, ") != std::string::npos) return "";
  return parse_url("http://" + authority).value_or(Url()).host;
}

// Cookies know no ports, so servers with different tokens need different names.
Guard::Guard(std::string token, const std::string& host, const std::vector<std::string>& host_names,
             std::vector<std::string> device_origins)
    : token_(std::move(token)),
      cookie_name_("local_automata_" + sha256(token_).substr(0, 8)),
      cookie_value_(sha256("cookie:" + token_)),
      page_key_(sha256("page key:" + token_)),
      loopback_only_(is_loopback_only(host)),
      device_origins_(std::move(device_origins)) {
  names_.push_back(name_in(host_in_url(host)));
  for (const std::string& name : host_names) names_.push_back(name_in(name));
  std::erase(names_, "");
}

bool Guard::is_named(const std::string& host) const { return std::ranges::count(names_, name_in(host)) > 0; }

// Only a name can be made to lead here from somebody else's page, so on a network any address will do.
std::optional<HttpRefusal> Guard::check_host(const IncomingRequest& request) const {
  const std::string host = ascii_lower(request.header("host"));
  const std::string name = name_in(host);
  if (is_named(host) || is_loopback_only(name) || (!loopback_only_ && is_address(name))) return std::nullopt;
  return HttpRefusal{403,
                     "This server does not answer under that name. If the name is yours, add it to "
                     "`host_names` under [web] in agent.toml."};
}

bool Guard::has_no_foreign_origin(const IncomingRequest& request) const {
  if (!request.headers.contains("origin")) return true;
  const std::string host = ascii_lower(request.header("host"));
  const std::string origin = ascii_lower(request.header("origin"));
  const bool may_have_tls_proxy = is_named(host) && !is_address(name_in(host));
  if (origin == "https://" + host) return request.secure || may_have_tls_proxy;
  return origin == "http://" + host && !request.secure;
}

std::optional<HttpRefusal> Guard::check_place(const IncomingRequest& request) const {
  if (std::optional<HttpRefusal> refusal = check_host(request)) return refusal;
  if (has_no_foreign_origin(request)) return std::nullopt;
  return HttpRefusal{
      403, "Only this server's own page may call it. A proxy in front of it must pass Host on unchanged."};
}

std::optional<HttpRefusal> Guard::check_device(const IncomingRequest& request) const {
  if (std::optional<HttpRefusal> refusal = check_host(request)) return refusal;
  const bool is_foreign = !has_no_foreign_origin(request);
  if (is_foreign && std::ranges::count(device_origins_, ascii_lower(request.header("origin"))) == 0) {
    return HttpRefusal{
        403,
        "That page may not connect. If it is yours, add its origin to `origins` under [edge] in agent.toml."};
  }
  if (has_bearer(request) || has_token_in_query(request) || (!is_foreign && is_signed_in(request)))
    return std::nullopt;
  return HttpRefusal{401,
                     "The access token is missing or wrong. Send what `local-automata token` prints as "
                     "`Authorization: Bearer` or as `?token=`, or open the link of `local-automata pair`."};
}

std::optional<HttpRefusal> Guard::check_token(const IncomingRequest& request) const {
  if (has_bearer(request)) return std::nullopt;
  if (!is_signed_in(request)) {
    return HttpRefusal{401,
                       "The access token is missing or wrong. Open the link that the server printed, or send "
                       "what `local-automata token` prints as `Authorization: Bearer`."};
  }
  // A page on another port of this host is the same site, and its images and frames bring no Origin.
  const std::string asker = request.header("sec-fetch-site");
  if (asker.empty() || asker == "same-origin" || asker == "none") return std::nullopt;
  return HttpRefusal{403, "Only this server's own page may call it."};
}

bool Guard::is_token(std::string_view offered) const { return is_same_secret(offered, token_); }

bool Guard::has_bearer(const IncomingRequest& request) const {
  const std::string authorization = request.header("authorization");
  constexpr std::string_view kScheme = "bearer ";
  return ascii_lower(authorization).starts_with(kScheme) &&
         is_token(trim(std::string_view(authorization).substr(kScheme.size())));
}

bool Guard::has_token_in_query(const IncomingRequest& request) const {
  return is_token(trim(request.parameter("token")));
}

bool Guard::is_signed_in(const IncomingRequest& request) const {
  const bool has_key = is_same_secret(request.header("x-page-key"), page_key_) ||
                       is_same_secret(request.parameter("key"), page_key_);
  return has_key && (has_cookie(request, cookie_name_, cookie_value_) ||
                     has_cookie(request, kSecurePrefix + cookie_name_, cookie_value_));
}

std::string Guard::issue_ticket() {
  constexpr std::size_t kLength = 32;
  const std::scoped_lock lock(mutex_);
  ticket_age_ = {};
  return ticket_ = random_id(kLength);
}

std::optional<Guard::SignIn> Guard::sign_in(const std::string& offered, bool over_tls) {
  constexpr Seconds kTicketLife{120};
  constexpr int kYear = 365 * 24 * 3600;
  const std::scoped_lock lock(mutex_);
  const bool is_ticket = is_same_secret(offered, ticket_) && ticket_age_.elapsed() < kTicketLife;
  if (is_ticket) ticket_.clear();
  if (!is_ticket && !is_token(offered)) return std::nullopt;
  return SignIn{cookie_header(cookie_name_, cookie_value_, kYear, over_tls), page_key_};
}

std::string Guard::cookie_removal(const IncomingRequest& request) const {
  if (has_cookie(request, cookie_name_, token_)) return cookie_header(cookie_name_, "", 0, false);
  if (has_cookie(request, kSecurePrefix + cookie_name_, token_))
    return cookie_header(cookie_name_, "", 0, true);
  return "";
}

}  // namespace automata::web
