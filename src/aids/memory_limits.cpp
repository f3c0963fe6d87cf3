#include <algorithm>

#include "aids/aids.hpp"
#include "aids/request_words.hpp"
#include "base/key_words.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

bool may_ask_of_a_list(const std::string& request) {
  const auto is_sign = [](std::string_view word) {
    return is_among(word,
                    "agenda buy due list lists need next note notes plan planned plans reminder reminders "
                    "schedule scheduled shopping task tasks to-do today todo tomorrow tonight");
  };
  const std::string text = ascii_lower(fold_width(request));
  return std::ranges::any_of(runs_of(text, "-"), is_sign) ||
         std::ranges::any_of(
             split("リスト リマインダ タスク メモ 予定 用事 やること 買 次 今日 今夜 明日", ' '),
             [&](std::string_view sign) { return contains(text, sign); });
}

bool is_a_listing(const Entry& item) {
  const auto* result = item.as<entry::Result>();
  return result != nullptr && is_among(result->tool, "manage_state remind");
}

// The model's own words do not count, since those are what it makes up.
bool gives_an_address(const Entry& item) {
  const auto holds_one = [](std::string_view text) { return contains(text, "://"); };
  if (const auto* asked = item.as<entry::Prompt>())
    return holds_one(asked->with_attachments()) || holds_one(asked->context);
  if (const auto* note = item.as<entry::Note>()) return holds_one(note->text);
  if (const auto* result = item.as<entry::Result>()) return holds_one(result->text);
  if (const auto* summary = item.as<entry::Summary>()) return holds_one(summary->text);
  const auto* announcement = item.as<entry::Announcement>();
  return announcement != nullptr && holds_one(announcement->said.text);
}

class MemoryLimits : public TurnHook {
 public:
  void before_step(const Turn& turn, StepGuide& guide) override {
    const std::span<const Entry> entries = turn.entries();
    const entry::Prompt& asked = turn.request();
    const auto* last = entries.back().as<entry::Result>();
    const bool has_just_served =
        last != nullptr && last->ok && is_among(last->tool, "remember recall remind");
    const bool is_all_said = !is_steered(entries);
    // The key is that of memory/provenance.hpp.
    const bool has_just_been_shown = entries.size() == 1 && asked.details.contains("recalled_memories");
    if (has_just_served || (is_all_said && asks_without_telling(asked.text)))
      guide.barred_tools.emplace_back("remember");
    if (is_all_said && asks_for_a_fact(asked.text)) {
      guide.subjects["manage_state"] = guide.subjects["remind"] = {"list"};
      guide.barred_tools.emplace_back("update_memory");
      // The loop guard misses listings that differ only in arguments which a listing does not use.
      const bool has_listed_enough = std::ranges::count_if(entries, is_a_listing) >= 2;
      if (has_listed_enough || (has_just_been_shown && !may_ask_of_a_list(asked.text)))
        guide.barred_tools.insert(guide.barred_tools.end(), {"manage_state", "remind"});
      const bool may_name_a_site = contains(asked.text, ".");
      if (!may_name_a_site && std::ranges::none_of(turn.conversation.entries(), gives_an_address))
        guide.barred_tools.emplace_back("fetch_page");
    }
    if (has_just_served || has_just_been_shown) guide.barred_tools.emplace_back("recall");
  }
};

}  // namespace

std::unique_ptr<Extension> memory_limits() {
  return hook_extension<MemoryLimits>(
      [](const Turn& turn) { return aids_constrained_mode(turn, Aid::steer_grammar); });
}

}  // namespace automata
