#include "agent/loop/side_question.hpp"

#include "agent/context/context_keeper.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

std::string bare_word(std::string_view reply) {
  std::string_view rest = trim(reply);
  // In a voice session every reply begins with a mark of emotion.
  if (rest.starts_with('[') && contains(rest, "] ")) rest.remove_prefix(rest.find("] ") + 2);
  std::string word = ascii_lower(rest);
  for (const std::string_view mark : {".", "!", "*", "\"", "'", "`", "。"})
    word = replace_all(word, mark, "");
  return word;
}

std::string short_reply(ContextKeeper& context, const std::string& question,
                        const std::vector<std::string>& choices, const std::stop_token& stop) {
  constexpr int kMaxTokens = 24;  // Under a schema the reply stands in a JSON object.
  try {
    return context.ask_aside(question, kMaxTokens, stop, choices);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

std::string ask_to_choose(ContextKeeper& context, const std::string& question, const std::string& opening,
                          const std::vector<std::string>& choices, const std::stop_token& stop) {
  std::vector<std::string> sentences;
  sentences.reserve(choices.size());
  for (const std::string& choice : choices) sentences.push_back(fmt::format("{} {}", opening, choice));
  const std::string reply = bare_word(short_reply(context, question, sentences, stop));
  // A server that cannot be held to them lets the model begin in its own way.
  const auto ends_it = [&](std::string_view choice) {
    for (const std::string_view article : {"a ", "an "}) consume(choice, article);
    return reply.ends_with(choice) && !contains(reply, "not ") && !contains(reply, "isnt ");
  };
  return std::ranges::count_if(choices, ends_it) == 1 ? *std::ranges::find_if(choices, ends_it) : "";
}

AskYesOrNo side_questions(ContextKeeper& context, std::stop_token stop) {
  return [&context, stop = std::move(stop)](const std::string& question) {
    return read_yes_or_no(short_reply(context, question + " " + prompt("side.yes_or_no"), {}, stop));
  };
}

std::optional<bool> read_yes_or_no(std::string_view reply) {
  const std::string word = bare_word(reply);
  if (word == "yes" || word == "はい") return true;
  if (word == "no" || word == "いいえ") return false;
  return std::nullopt;
}

}  // namespace automata
