#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace automata {

struct Url {
  std::string scheme;
  std::string host;  ///< An IPv6 address has no brackets.
  int port = 0;
  bool is_loopback() const;
};

/// Empty unless it is an http or https URL.
std::optional<Url> parse_url(const std::string& text);

/// Percent-encodes all but the slashes.
std::string encode_url_path(std::string_view path);

}  // namespace automata
