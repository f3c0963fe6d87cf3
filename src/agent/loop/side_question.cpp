#include "agent/loop/side_question.hpp"

#include "agent/context/context_keeper.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {

AskYesOrNo side_questions(ContextKeeper& context, std::stop_token stop) {
  return [&context, stop = std::move(stop)](const std::string& question) -> std::optional<bool> {
    constexpr int kMaxTokens = 16;  // Under a schema the word stands in a JSON object.
    try {
      return read_yes_or_no(context.ask_aside(question + " " + prompt("side.yes_or_no"), kMaxTokens, stop));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return std::nullopt;
    }
  };
}

std::optional<bool> read_yes_or_no(std::string_view reply) {
  std::string_view rest = trim(reply);
  // In a voice session every reply begins with a mark of emotion.
  if (rest.starts_with('[') && contains(rest, "] ")) rest.remove_prefix(rest.find("] ") + 2);
  std::string word = ascii_lower(rest);
  for (const std::string_view mark : {".", "!", "*", "\"", "'", "`", "。"})
    word = replace_all(word, mark, "");
  if (word == "yes" || word == "はい") return true;
  if (word == "no" || word == "いいえ") return false;
  return std::nullopt;
}

}  // namespace automata
