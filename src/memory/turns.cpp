#include <algorithm>

#include "base/emotion.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "memory/forget/forget.hpp"
#include "memory/memory_store.hpp"
#include "memory/memory_tools.hpp"
#include "memory/search/terms.hpp"
#include "store/store.hpp"

namespace automata::memory {
namespace {

/// An entry's id alone will not do, since it is given out again after its conversation is deleted.
struct RecordedTurn {
  std::int64_t place = 0;
  std::int64_t turn = 0;
  std::int64_t time = 0;
};

// To record "forget my door code 4417" would undo it.
bool asks_to_forget(const Entry& item) {
  const auto* response = item.as<entry::Response>();
  return response != nullptr && std::ranges::any_of(response->message.calls, [](const ToolCall& call) {
           return call.name == "update_memory" && text_at(call.arguments, "action") == "forget";
         });
}

// Within a transaction.
class TurnRecorder {
 public:
  TurnRecorder(Store& store, const Conversation& conversation)
      : store_(store), conversation_(conversation), id_(conversation.info().id) {}

  void record_new(const LastTurn& last) {
    std::size_t from = next_prompt(drop_undone());
    const std::span<const Entry> entries = known_entries();
    Taint taint = std::max(known_past().taint, taint_of(entries.first(from)));
    while (from < entries.size()) {
      const std::size_t to = next_prompt(from + 1);
      const std::span<const Entry> turn = entries.subspan(from, to - from);
      taint = std::max(taint, taint_of(turn));
      std::vector<MemoryRef> refs = refs_in(turn);
      if (to == entries.size()) refs.insert(refs.end(), last.refs.begin(), last.refs.end());
      refs_ = encode_refs(refs);
      if (to < entries.size() || last.is_over || conversation_.is_answered()) record(turn, taint);
      from = to;
    }
  }

 private:
  std::span<const Entry> known_entries() const { return read_ ? read_->entries : conversation_.entries(); }
  const entry::Past& known_past() const { return read_ ? read_->past : conversation_.past(); }

  // Mostly a summary has just come between two turns. When it takes more than that, all is read at once.
  void reach_back_to(std::int64_t turn) {
    if (turn < known_past().end) read_ = conversation_.read_back_to(read_ ? 0 : turn);
  }

  std::size_t next_prompt(std::size_t at) const {
    const std::span<const Entry> entries = known_entries();
    while (at < entries.size() && entries[at].as<entry::Prompt>() == nullptr) ++at;
    return at;
  }

  /// Returns the place in the entries after the last prompt that is recorded.
  std::size_t drop_undone() {
    std::vector<RecordedTurn> missing;
    const std::size_t next = find_last_recorded(missing);
    if (missing.empty()) return next;
    // An undone turn is still in the conversation's store. Any other is of an earlier conversation of this
    // id, perhaps on another machine, and stays.
    Database conversations = open_store();
    for (const RecordedTurn& gone : missing) {
      if (number_from(conversations, "SELECT 1 FROM entries WHERE id = ? AND conversation = ? AND time = ?",
                      gone.turn, id_, gone.time) == 0)
        continue;
      for (const Record& said : store_.select("INDEXED BY memories_by_time WHERE kind = 'turn' AND "
                                              "conversation = ? AND turn = ? AND time >= ?",
                                              id_, gone.turn, gone.time / 1000 * 1000)) {
        store_.remove(said);
      }
      store_.database().execute("DELETE FROM recorded_turns WHERE place = ?", gone.place);
    }
    return next;
  }

  void record(std::span<const Entry> turn, Taint taint) {
    const Entry& first = turn.front();
    store_.database().execute("INSERT INTO recorded_turns VALUES (NULL, ?, ?, ?)", id_, first.id,
                              to_store_time(first.time));
    if (std::ranges::any_of(turn, asks_to_forget)) return;
    add(first, first, kUser, first.as<entry::Prompt>()->text, Taint::none);
    for (const Entry& item : turn) {
      if (const auto* note = item.as<entry::Note>(); note != nullptr && note->from_user)
        add(first, item, kUser, note->text, Taint::none);
    }
    if (const Entry* last = last_entry<entry::Response>(turn)) {
      const std::string& answer = last->as<entry::Response>()->message.text;
      add(first, *last, kAssistant, id_.starts_with(kEdgeConversationPrefix) ? without_marks(answer) : answer,
          taint);
    }
  }

  std::size_t find_last_recorded(std::vector<RecordedTurn>& missing) {
    Rows rows = store_.database().query(
        "SELECT place, turn, time FROM recorded_turns WHERE conversation = ? ORDER BY place DESC", id_);
    while (rows.next()) {
      const RecordedTurn recorded{rows.integer(0), rows.integer(1), rows.integer(2)};
      reach_back_to(recorded.turn);
      const std::span<const Entry> entries = known_entries();
      const auto found = std::ranges::lower_bound(entries, recorded.turn, {}, &Entry::id);
      if (found != entries.end() && found->id == recorded.turn && to_store_time(found->time) == recorded.time)
        return found - entries.begin() + 1;
      missing.push_back(recorded);
    }
    reach_back_to(0);
    return 0;
  }

  void add(const Entry& first, const Entry& item, std::string_view speaker, std::string_view text,
           Taint source) {
    const std::string rest = replace_all(text, prompt_text("memory.erased"), kCutMark);
    if (rest != text && content_words(fold_for_search(rest)).empty()) return;
    const Record said{.kind = Kind::turn,
                      .text = std::string(utf8_head(trim(rest), kMaxTextBytes)),
                      .time = to_store_time(item.time) / 1000 * 1000,
                      .speaker = std::string(speaker),
                      .conversation = id_,
                      .turn = first.id,
                      .source = source,
                      .refs = refs_};
    const bool was_imported =
        number_from(store_.database(),
                    "SELECT 1 FROM memories INDEXED BY memories_by_digest WHERE digest = ? AND time = ? AND "
                    "conversation = ? AND turn = 0",
                    digest_of(said.text), said.time, id_) != 0;
    if (!said.text.empty() && !was_imported) store_.insert(said);
  }

  Store& store_;
  const Conversation& conversation_;
  const std::string& id_;
  std::string refs_;          ///< Of the turn at hand.
  std::optional<Tail> read_;  ///< When what the conversation holds does not reach the last recorded turn.
};

}  // namespace

void record_turns(Store& store, Conversation& conversation, const LastTurn& last) {
  store.database().transaction([&] {
    conversation.refresh();  // No erasure can come between this and the commit.
    TurnRecorder(store, conversation).record_new(last);
  });
}

}  // namespace automata::memory
