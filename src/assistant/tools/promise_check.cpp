#include <algorithm>

#include "assistant/tools/agent_tools.hpp"
#include "assistant/tools/promises.hpp"
#include "assistant/tools/reminder_order.hpp"
#include "assistant/tools/tool_parts.hpp"
#include "base/prompts.hpp"
#include "config/names.hpp"

namespace automata {
namespace {

// Tells the model once, if it agrees that a reminder is wanted. If it still sets nothing, the person is told.
class PromiseCheck : public TurnHook {
 public:
  PromiseCheck(const ToolKit& kit, Conversation& conversation, AskYesOrNo ask)
      : settings_(kit.settings), notify_(kit.notify), conversation_(conversation), ask_(std::move(ask)) {}

  void after_step(const Reply& reply) override {
    if (!reply.message.calls.empty() || !conversation_.is_answered() || has_set_a_reminder()) return;
    if (state_ == State::nudged) return warn();
    if (state_ == State::warned) return;
    const bool was_ordered = is_ordered();
    if (!was_ordered && !is_empty_promise(reply.message.text)) return;
    const bool is_wanted = ask_(prompt("remind.is_wanted")) == true;
    if (is_wanted && has_tool(settings_, "remind")) {
      conversation_.append(entry::Note{prompt("remind.promised")});
      state_ = State::nudged;
    } else if (is_wanted || was_ordered) {  // The person's own order needs no word of the model's.
      warn();
    }
  }

 private:
  enum class State { watching, nudged, warned };

  void warn() {
    const assistant::Words words =
        has_tool(settings_, "remind")
            ? assistant::
                  Words{"No reminder was set. Ask again with the time, or use `local-automata remind add`.",
                        "リマインダーは設定されていません。時刻を添えてもう一度頼むか、`local-automata "
                        "remind add` "
                        "を使ってください。"}
            : assistant::Words{
                  "No reminder was set. The model can set one once you add \"remind\" to `tools` in "
                  "agent.toml.",
                  "リマインダーは設定されていません。設定できるようにするには、agent.toml の `tools` に "
                  "\"remind\" を追加してください。"};
    notify_(event::Notice{event::Notice::Level::warning, assistant::locale_of(settings_).say(words)});
    state_ = State::warned;
  }

  bool has_set_a_reminder() const {
    return std::ranges::any_of(conversation_.last_turn(), [](const Entry& item) {
      const auto* result = item.as<entry::Result>();
      return result != nullptr && result->tool == "remind" && result->ok && result->subject != "list";
    });
  }

  // Then the reply's wording does not matter, unless the person has spoken since.
  bool is_ordered() const {
    const std::span<const Entry> turn = conversation_.last_turn();
    return !is_steered(turn) &&
           assistant::time_of_ordered_reminder(turn.front().as<entry::Prompt>()->text,
                                               assistant::locale_of(settings_), assistant::real_now());
  }

  bool is_empty_promise(const std::string& text) const {
    const assistant::Zone zone(settings_.timezone);
    const assistant::Moment now = assistant::real_now();
    // Few replies promise anything, and the others need not open the store.
    if (!assistant::makes_empty_promise(text, {}, zone, now)) return false;
    Database store = assistant::open_schedule();
    return assistant::makes_empty_promise(text, assistant::list_jobs(store), zone, now);
  }

  const Settings& settings_;
  Listener notify_;
  Conversation& conversation_;
  AskYesOrNo ask_;
  State state_ = State::watching;
};

}  // namespace

std::unique_ptr<TurnHook> promise_check(const ToolKit& kit, Conversation& conversation, AskYesOrNo ask) {
  const bool is_assistant = has_tool(kit.settings, "remind") || has_tool(kit.settings, "manage_state") ||
                            has_tool(kit.settings, "notify_user");
  if (kit.is_background || !is_assistant) return nullptr;
  return std::make_unique<PromiseCheck>(kit, conversation, std::move(ask));
}

}  // namespace automata
