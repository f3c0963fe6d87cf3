#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "os/clock.hpp"

// Downloads URLs that the model chose, perhaps on the instruction of a page that it read.
namespace automata {

struct WebFile {
  std::string url;  ///< Where the redirects ended.
  std::string content_type;
  std::string bytes;

  /// As in "text/html". Empty if the server named none.
  std::string media_type() const;
};

struct WebRules {
  std::vector<std::string> allow_hosts;  ///< The private ones that may be read.
  std::string language;                  ///< The one to ask for.
  Seconds idle_timeout{30};
  Seconds timeout{120};
};

/// The http or https URL that a model means, which may have left out the scheme or the escapes. Throws Error.
std::string web_url_from(std::string_view written);

/// Connects to no private address that the rules do not list. Throws Cancelled, or an Error for the model.
WebFile download_from_web(const std::string& url, const WebRules& rules, const std::stop_token& stop);

}  // namespace automata
