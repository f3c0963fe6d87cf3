#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "aids/aids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/calls/recovery.hpp"

namespace automata {
namespace {

// Whether a reply seems to end by saying what the model is about to do. So does many a translation or draft.
bool announces_work(std::string_view text) {
  std::string sentence = ascii_lower(replace_all(trim(text), "’", "'"));
  for (const std::string_view end : {". ", "! ", "\n", "。"}) {
    const std::size_t at =
        sentence.substr(0, sentence.size() - std::min(sentence.size(), end.size())).rfind(end);
    if (at != std::string::npos) sentence.erase(0, at + end.size());
  }
  const auto has = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(sentence, phrase); });
  };
  // A question or an offer waits for the user.
  if (has({"?", "？", "let me know", "if you", "when you", "once you", "れば", "なら", "ください"}))
    return false;
  if (has({"まず", "次に", "これから", "では", "今から"}) && has({"ます", "ましょう"}) &&
      !has({"います", "できます", "あります", "なります"})) {
    return true;
  }
  if (has({"確認します", "作成します", "修正します", "実行します", "読みます", "調べます", "てみます"}))
    return !has({"は、", "これは", "この"});
  for (const std::string_view subject :
       {"i'll ", "i will ", "let me ", "let's ", "i'm going to ", "i am going to ", "i need to "}) {
    const std::size_t at = sentence.find(subject);
    if (at == std::string::npos) continue;
    std::string_view rest = std::string_view(sentence).substr(at + subject.size());
    for (const std::string_view filler : {"now ", "first ", "next ", "then ", "just ", "go ahead and "})
      consume(rest, filler);
    for (const std::string_view verb :
         {"add",    "check", "create", "edit",   "examine", "find", "fix",    "inspect",
          "list",   "look",  "make",   "modify", "open",    "read", "rename", "run",
          "search", "start", "test",   "try",    "update",  "use",  "verify", "write"}) {
      if (rest.starts_with(verb)) return true;
    }
  }
  return false;
}

// Then a call in the reply may be a quotation. To insist on it would carry out a page's order.
bool was_shown_a_call(const Turn& turn) {
  return std::ranges::any_of(messages_of(turn.conversation.entries()), [&](const Message& message) {
    return message.role != Message::Role::assistant && describes_call(message.text, turn.gate.specs());
  });
}

class Nudger : public TurnHook {
 public:
  void before_step(const Turn& turn, StepGuide& guide) override {
    guide.may_be_cut = may_nudge(turn);
    guide.is_held = std::exchange(must_hold_, false) || guide.is_held;
    guide.must_call = std::exchange(must_call_, false) || guide.must_call;
  }

  void after_step(const Turn& turn, const Reply& reply) override {
    const Message& message = reply.message;
    if (!message.calls.empty()) {
      const auto is_invalid = [](const entry::Result& result) { return result.details.contains("invalid"); };
      must_hold_ =
          aid_is_on(turn.settings, Aid::nudges) && std::ranges::any_of(turn.last_results(), is_invalid);
      in_a_row_ = 0;
      return;
    }
    if (was_cut(reply) && !turn.conversation.is_answered()) {  // The check has spoken to it.
      must_hold_ = aid_is_on(turn.settings, Aid::nudges);
      return;
    }
    if (reply.stop == Reply::Stop::unframed && nudge(turn, "nudge.unframed")) return;
    if (reply.stop == Reply::Stop::runaway) {
      if (nudge(turn, "nudge.runaway")) return;
      throw LimitReached(
          "Stopped: the model kept repeating itself. Reword the request, or try a stronger model.");
    }
    if (reply.stop == Reply::Stop::rejected) {
      if (nudge(turn, "nudge.rejected")) return;
      throw Error(
          "The server could not parse the model's tool calls. Try tool_mode = \"constrained\" in "
          "agent.toml.");
    }
    if (trim(message.text).empty()) {
      if (nudge(turn, "nudge.empty")) return;
      throw Error("The model gave no answer. Ask again in other words, or try a stronger model.");
    }
    if (reply.stop == Reply::Stop::length) {
      throw LimitReached(
          "The answer was cut off at the token limit. Ask it to go on, or raise `max_tokens`.");
    }
    if (turn.gate.specs().empty() || !may_nudge(turn) || !turn.conversation.is_answered()) return;
    if (describes_call(message.text, turn.gate.specs())) {
      // A call that it explains is no slip, and a second time it plainly does.
      must_call_ =
          !was_shown_a_call(turn) && !std::exchange(has_described_, true) && nudge(turn, "nudge.described");
    } else if (announces_work(message.text) && turn.ask_model(prompt("nudge.has_work_left")) == true) {
      nudge(turn, "nudge.announced");
    }
  }

 private:
  bool may_nudge(const Turn& turn) const { return in_a_row_ < 2 && aid_is_on(turn.settings, Aid::nudges); }

  bool nudge(const Turn& turn, std::string_view note) {
    if (!may_nudge(turn)) return false;
    ++in_a_row_;
    must_hold_ = true;
    turn.conversation.append(entry::Note{prompt(note)});
    return true;
  }

  int in_a_row_ = 0;
  bool must_hold_ = false;
  bool must_call_ = false;
  bool has_described_ = false;
};

}  // namespace

std::unique_ptr<Extension> nudger() {
  return hook_extension<Nudger>([](const Turn& /*turn*/) { return true; });
}

}  // namespace automata
