#pragma once

#include <string>
#include <string_view>

#include "automata/events.hpp"

namespace automata::assistant {

struct Post {
  std::string url;
  Json body;
};

/// In Discord's or Slack's format if the URL is one of theirs, and else in ours.
Post webhook_post(const std::string& url, const event::Announcement& said);

/// `url` is the topic's. The post goes to the server's root, so that no text is in a header.
Post ntfy_post(const std::string& url, const event::Announcement& said);

/// Without control characters but for line breaks and tabs, and with "…" in place of what is over the limit.
std::string fitted_to_bytes(std::string_view text, std::size_t most);

}  // namespace automata::assistant
