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
  bool operator==(const Url&) const = default;
};

/// Empty unless it is an http or https URL.
std::optional<Url> parse_url(const std::string& text);

/// Where a link that stands in the page at `base` leads. Empty if either is malformed.
std::string resolve_url(const std::string& base, const std::string& link);

/// Percent-encodes all but the slashes.
std::string encode_url_path(std::string_view path);
std::string decode_url_path(std::string_view path);

/// Whether it may name an HTTP header.
bool is_header_name(std::string_view name);

}  // namespace automata
