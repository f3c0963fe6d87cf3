#include <fmt/format.h>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "front/web/routes/site_routes.hpp"
#include "os/clock.hpp"

namespace automata::web {

std::string conversation_as_markdown(const ConversationInfo& info, const Settings& settings) {
  const bool is_japanese = settings.language == "ja";
  const std::string person = is_japanese ? "あなた" : "You";
  const std::string assistant = is_japanese ? "アシスタント" : "Assistant";
  std::string text = fmt::format("# {}\n", info.title);
  std::string speaker;
  std::string call;
  const auto add = [&](const std::string& who, std::string_view paragraph) {
    if (std::exchange(speaker, who) != who) text += fmt::format("\n## {}\n", who);
    text += fmt::format("\n{}\n", trim_end(paragraph));
  };
  const auto at = [&](const std::string& who, std::chrono::system_clock::time_point time) {
    speaker.clear();
    return fmt::format("{} ({})", who, format_time("%Y-%m-%d %H:%M", time, settings.timezone));
  };
  const auto fenced = [](std::string_view language, std::string_view code) {
    return fmt::format("{0}{1}\n{2}\n{0}", fence_for(code), language, trim_end(code));
  };
  const Overloaded write{
      [&](const event::TurnStarted& asked) {
        const std::string heading = at(person, asked.time);
        add(heading, asked.text);
        for (const auto& file : asked.attachments) add(heading, "📎 " + file.name);
      },
      [&](const event::Announcement& said) { add(at(assistant, said.time), said.text); },
      [&](const event::Steered& steered) { add(person, steered.text); },
      [&](const event::Text& said) { add(assistant, said.text); },
      [&](const event::ToolStarted& started) { call = fmt::format("{} {}", started.name, started.subject); },
      [&](const event::ToolFinished& result) {
        const bool has_diff = !result.diff.empty();
        add(assistant,
            fenced(has_diff ? "diff" : "text", fmt::format("{} {}\n{}", result.ok ? "✓" : "✗", call,
                                                           has_diff ? result.diff : result.result)));
      },
      [&](const event::TurnFinished& finished) {
        if (!finished.outcome.reason.empty()) add(assistant, fenced("text", finished.outcome.reason));
      },
      [](const auto& /*other*/) {}};
  replay_conversation(info.id, [&](const Event& event) { std::visit(write, event); });
  return text;
}

}  // namespace automata::web
