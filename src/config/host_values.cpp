#include "config/host_values.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "net/url.hpp"

namespace automata {
namespace {

bool is_only_a_host(std::string_view text) {
  return !text.empty() && text.find_first_of(std::string_view("/@?#*, \0", 8)) == std::string_view::npos;
}

}  // namespace

std::vector<std::string> read_hosts(const SettingValue& value) {
  std::vector<std::string> hosts = value.texts();
  for (std::string& host : hosts) {
    host = as_ascii_word(host);
    if (!is_only_a_host(host) || !(parse_url("http://" + host) || parse_url("http://[" + host + "]")))
      value.reject(R"(a list of host names or addresses, with no "http://", path or "*")");
  }
  return hosts;
}

std::string read_listening_host(const SettingValue& value) {
  const std::string given = as_ascii_word(value.text());
  const bool has_port = contains(given, "]:") || std::ranges::count(given, ':') == 1;
  const bool needs_brackets = contains(given, ":") && !given.starts_with('[');
  const auto url = parse_url(needs_brackets ? "http://[" + given + "]" : "http://" + given);
  if (!url || has_port || !is_only_a_host(given))
    value.reject(R"(an address to listen on, such as "127.0.0.1" or "0.0.0.0", with no port)");
  return url->host;
}

std::vector<std::string> read_origins(const SettingValue& value) {
  std::vector<std::string> origins = value.texts();
  for (std::string& origin : origins) {
    origin = as_ascii_word(origin);
    if (origin.ends_with('/')) origin.pop_back();
    // Any scheme, since an app in a web view has one of its own, such as tauri://localhost.
    const std::size_t scheme = origin.find("://");
    if (scheme == std::string::npos || scheme == 0 || !is_only_a_host(origin.substr(scheme + 3)))
      value.reject(R"(a list of origins such as "http://localhost:5173", with no path or "*")");
    if ((origin.starts_with("http:") && origin.ends_with(":80")) ||
        (origin.starts_with("https:") && origin.ends_with(":443")))
      origin.erase(origin.rfind(':'));
  }
  return origins;
}

}  // namespace automata
