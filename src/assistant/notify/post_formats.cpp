#include "assistant/notify/post_formats.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "net/url.hpp"
#include "os/clock.hpp"

namespace automata::assistant {
namespace {

struct UrlParts {
  std::string_view origin;
  std::string_view path;   ///< Without a last slash.
  std::string_view query;  ///< With its "?".
};

UrlParts parts_of(std::string_view url) {
  url = url.substr(0, url.find('#'));
  const std::size_t query = std::min(url.find('?'), url.size());
  const std::size_t path = std::min(url.find('/', url.find("//") + 2), query);
  UrlParts parts{url.substr(0, path), url.substr(path, query - path), url.substr(query)};
  while (parts.path.ends_with('/')) parts.path.remove_suffix(1);
  return parts;
}

template <class SizeOf>
std::string clip_text(std::string_view text, std::size_t limit, const SizeOf& size_of) {
  constexpr CodePoint kEllipsis{U'…', 3, true};
  std::string kept;
  std::size_t before_ellipsis = 0;
  for (std::size_t size = 0; !text.empty();) {
    const CodePoint next = first_code_point(text);
    text.remove_prefix(next.size);
    if ((next.value < ' ' && next.value != '\n' && next.value != '\t') || next.value == 0x7F) continue;
    size += size_of(next);
    if (size > limit) return kept.substr(0, before_ellipsis) + "…";
    kept += encode_utf8(next.value);
    if (size + size_of(kEllipsis) <= limit) before_ellipsis = kept.size();
  }
  return kept;
}

// Some count an emoji as two characters, so we do.
std::string clip_characters(std::string_view text, std::size_t limit) {
  return clip_text(text, limit,
                   [](const CodePoint& next) -> std::size_t { return next.value > 0xFFFF ? 2 : 1; });
}

std::string with_title(const event::Announcement& announcement) {
  const std::string_view mark = announcement.level == "urgent"    ? "🚨 "
                                : announcement.level == "warning" ? "⚠️ "
                                                                  : "";
  return fmt::format("{}{}{}{}", mark, announcement.title, announcement.title.empty() ? "" : "\n",
                     announcement.text);
}

Post discord_post(const UrlParts& url, const event::Announcement& announcement) {
  constexpr int kSuppressEmbeds = 4;  // Or Discord would fetch any link in it.
  // Without `wait`, a message that was not saved is answered as one that was.
  const std::string_view wait = contains(url.query, "wait=") ? ""
                                : url.query.empty()          ? "?wait=true"
                                                             : "&wait=true";
  return {fmt::format("{}{}{}{}", url.origin, url.path, url.query, wait),
          {{"content", clip_characters(with_title(announcement), 2000)},
           {"allowed_mentions", {{"parse", Json::array()}}},
           {"flags", kSuppressEmbeds}}};
}

Json slack_body(const event::Announcement& announcement) {
  std::string text = clip_characters(with_title(announcement), 4000);
  text = replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  // Services that copy Slack's format take a plain "@channel" for a mention.
  text = replace_all(text, "@", "@\u200B");
  return {{"text", text}, {"mrkdwn", false}, {"unfurl_links", false}, {"unfurl_media", false}};
}

// /api/webhooks/ID/TOKEN, or with a version after "api".
bool is_discord_path(std::string_view path) {
  const std::vector<std::string_view> steps = split(path, '/');
  const std::size_t at = steps.size() > 2 && steps[2].starts_with('v') ? 3 : 2;
  return steps.size() > at + 2 && steps[1] == "api" && steps[at] == "webhooks" &&
         steps[at + 1].find_first_not_of("0123456789") == std::string_view::npos;
}

// /services/TEAM/BOT/TOKEN.
bool is_slack_path(std::string_view path) {
  const std::vector<std::string_view> steps = split(path, '/');
  return steps.size() == 5 && steps[1] == "services" && steps[2].starts_with('T') &&
         steps[3].starts_with('B');
}

}  // namespace

std::string clip_bytes(std::string_view text, std::size_t limit) {
  return clip_text(text, limit, [](const CodePoint& next) { return next.size; });
}

Post webhook_post(const std::string& url, const event::Announcement& announcement) {
  UrlParts parts = parts_of(url);
  const std::string host = parse_url(url).value_or(Url()).host;
  const std::string dotted = "." + host;
  if (dotted.ends_with(".discord.com") || dotted.ends_with(".discordapp.com") ||
      is_discord_path(parts.path)) {
    // Its Slack-like endpoint has no way to forbid mentions.
    if (parts.path.ends_with("/slack")) parts.path = parts.path.substr(0, parts.path.rfind('/'));
    return discord_post(parts, announcement);
  }
  if (is_among(host, "hooks.slack.com hooks.slack-gov.com") || is_slack_path(parts.path))
    return {url, slack_body(announcement)};
  return {url,
          {{"title", announcement.title},
           {"message", announcement.text},
           {"level", announcement.level},
           {"key", announcement.key},
           {"time", iso_time(announcement.time)}}};
}

Post ntfy_post(const std::string& url, const event::Announcement& announcement) {
  const UrlParts parts = parts_of(url);
  const std::size_t topic = parts.path.empty() ? 0 : parts.path.rfind('/') + 1;
  // Past 4096 bytes a message becomes an attachment. The JSON, with its escapes, may be twice that.
  Json body = {{"topic", parts.path.substr(topic)},
               {"message", clip_bytes(announcement.text, 3800)},
               {"priority", announcement.level == "urgent"    ? 5
                            : announcement.level == "warning" ? 4
                                                              : 3}};
  if (!announcement.title.empty()) body["title"] = clip_bytes(announcement.title, 200);
  return {fmt::format("{}{}{}", parts.origin, parts.path.substr(0, topic), parts.query), body};
}

}  // namespace automata::assistant
