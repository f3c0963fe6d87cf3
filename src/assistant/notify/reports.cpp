#include "assistant/notify/reports.hpp"
#include <algorithm>
#include "assistant/notify/post_formats.hpp"
#include "assistant/time/time_phrase.hpp"
#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/key_words.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "speech/letters.hpp"
#include "tools/tools.hpp"

namespace automata::assistant {
namespace {

// Models use many words for a level, and rejecting one would cost a second call.
std::string level_named(std::string_view given) {
  const std::string level = ascii_lower(trim(given));
  if (is_among(level, "urgent critical emergency error 緊急 至急")) return "urgent";
  return is_among(level, "warning warn high important 警告 注意 重要") ? "warning" : "info";
}

}  // namespace

Tool notify_tool_outline() {
  return {.name = "notify_user",
          .description = prompt("tool.notify_user"),
          .parameters = flat_schema({{"message", "string"}, {"title?", "string"}, {"level?", "string"}}),
          .taint = Taint::none};
}

Notification notification_in(const Json& arguments, const Locale& locale, Moment now) {
  return {.key = "report-" + random_id(16),
          .title = clip_bytes(first_line(trim(text_at(arguments, "title"))), 300),
          .text = checked_text(text_at(arguments, "message"), kMaxReportCharacters, locale),
          .level = level_named(text_at(arguments, "level")),
          .time = now,
          .due = now};
}

std::optional<Moment> quiet_until(const HeartbeatSettings& settings, const Zone& zone, Moment now) {
  if (!settings.quiet_hours) return std::nullopt;
  const Moment end = zone.next_time_of_day(settings.quiet_hours->until, now);
  return end < zone.next_time_of_day(settings.quiet_hours->from, now) ? std::optional(end) : std::nullopt;
}

bool resembles(std::string_view text, std::string_view earlier) {
  const std::vector<std::string> words = key_words_of(text);
  const std::vector<std::string> old_words = key_words_of(earlier);
  const auto shared = std::ranges::count_if(
      words, [&](const std::string& word) { return std::ranges::count(old_words, word) > 0; });
  if (shared == 0) return bare_letters(text) == bare_letters(earlier);
  return 2 * shared >= std::min(std::ssize(words), std::ssize(old_words));
}

bool seems_to_say_nothing(std::string_view text) {
  constexpr std::size_t kMaxLetters = 40;
  const std::u32string letters = bare_letters(text);
  if (letters.size() > kMaxLetters) return false;
  return letters == U"ok" ||
         contains_any(ascii_lower(text),
                      "heartbeat_ok|nothing|all clear|no issues|特にありません|異常なし|問題ありません");
}

bool is_news(std::string_view text, std::string_view earlier, const AskYesOrNo& ask) {
  return ask(prompt(earlier.empty() ? "report.says_something" : "report.is_news",
                    fmt::arg("earlier", earlier), fmt::arg("text", text))) != false;
}

}  // namespace automata::assistant
