#pragma once

#include "automata/events.hpp"

namespace automata::assistant {

struct Post {
  std::string url;
  Json body;
};

/// In Discord's or Slack's format if the URL is one of theirs, and else in ours.
Post webhook_post(const std::string& url, const event::Announcement& announcement);

/// `url` is the topic's. The post goes to the server's root, so that no text is in a header.
Post ntfy_post(const std::string& url, const event::Announcement& announcement);

/// Drops control characters other than line breaks and tabs, and ends in "…" if it is over the limit.
std::string clip_bytes(std::string_view text, std::size_t limit);

}  // namespace automata::assistant
