#include "memory/forget/forget.hpp"

#include <algorithm>

#include "agent/history/stored_entries.hpp"
#include "memory/forget/redactor.hpp"
#include "memory/forget/suspects.hpp"
#include "store/store.hpp"

namespace automata::memory {
namespace {

// An imported turn has no number, so it runs from one speaker to the assistant's answer.
std::vector<std::span<const Record>> grouped_by_turn(std::span<const Record> rows) {
  std::vector<std::span<const Record>> turns;
  for (std::size_t from = 0, to = 1; from < rows.size(); from = to++) {
    while (to < rows.size() && rows[to].turn == rows[from].turn &&
           (rows[to].turn != 0 || rows[to].speaker == kAssistant))
      ++to;
    turns.push_back(rows.subspan(from, to - from));
  }
  return turns;
}

// An older version recorded none, but the conversation still has them.
void fill_in_refs(Store& store, Database& conversations) {
  for (const std::string& id : conversations_without_refs(store)) {
    const std::vector<Entry> entries = read_for_model(conversations, id);
    for (const std::span<const Entry> turn : turns_in(std::span(entries))) {
      const std::string refs = encode_refs(refs_in(turn));
      store.note_contacts(id, refs);
      store.database().execute(
          "UPDATE memories INDEXED BY memories_by_time SET refs = ? WHERE kind = 'turn' AND conversation = ?"
          " AND turn = ? AND refs = '' AND time BETWEEN ? AND ?",
          refs, id, turn.front().id, memory_time(turn.front().time), to_store_time(turn.back().time));
    }
  }
}

class RepeatFinder {
 public:
  RepeatFinder(Store& store, Erasure& erasure) : store_(store), erasure_(erasure) {}

  // A memory that repeats it may itself have been recalled, so this repeats until nothing new is found.
  std::map<std::int64_t, std::string> run() {
    Suspects suspects(store_, erasure_);
    for (std::size_t known = 0; std::exchange(known, spread()) != spread();) {
      for (const std::string& id : suspects.conversations()) search_conversation(id);
      const Redactor redactor(erasure_, {}, std::string(kCutMark));
      for (const Record& summary : suspects.summaries())
        add_repeat(summary, redactor.from_other(summary.text), Contact::in_view);
    }
    return std::move(texts_);
  }

 private:
  std::size_t spread() const { return erasure_.carriers.size() + erasure_.wordings.size(); }

  bool is_erased(const Record& memory) const {
    return std::ranges::count(erasure_.erased, memory.row, &Record::row) > 0;
  }

  TurnOutline outline_of(std::span<const Record> turn) const {
    TurnOutline outline;
    for (const Record& said : turn) {
      std::string& text = said.speaker == kAssistant ? outline.answer : outline.message;
      text.append(text.empty() ? "" : "\n").append(said.text);
      outline.contact = std::max({outline.contact, erasure_.contact_of(decode_refs(said.refs)),
                                  is_erased(said) ? Contact::in_view : Contact::none});
    }
    // In an older version's voice session, only the times show which turn saved a fact.
    const auto was_saved_meanwhile = [&](const Record& fact) {
      return fact.kind == Kind::fact && fact.time >= turn.front().time && fact.time <= turn.back().time;
    };
    if (turn.front().refs.empty() && turn.front().turn != 0 &&
        std::ranges::any_of(erasure_.erased, was_saved_meanwhile))
      outline.contact = Contact::told;
    return outline;
  }

  void search_conversation(const std::string& id) {
    const std::vector<Record> rows =
        store_.select("WHERE kind = 'turn' AND conversation = ? ORDER BY row", id);
    const std::vector<std::span<const Record>> turns = grouped_by_turn(rows);
    std::vector<TurnOutline> outlines;
    outlines.reserve(turns.size());
    for (const std::span<const Record> turn : turns) outlines.push_back(outline_of(turn));
    Redactor redactor(erasure_, std::move(outlines), std::string(kCutMark));
    for (std::size_t at = 0; at < turns.size(); ++at) {
      redactor.enter(at);
      const Contact contact = redactor.contact();
      if (contact != Contact::none)
        erasure_.turns[{id, turns[at].front().turn}] = {contact, turns[at].front().time};
      for (const Record& said : turns[at]) {
        add_repeat(
            said, said.speaker == kAssistant ? redactor.from_model(said.text) : redactor.from_user(said.text),
            redactor.drops_message() ? Contact::recalled : Contact::in_view);
      }
    }
  }

  void add_repeat(const Record& memory, std::string text, Contact max_contact) {
    const bool stays = !is_erased(memory);
    if (stays && text == memory.text) return;
    erasure_.add_carrier(memory, max_contact);
    if (const std::optional<Record> summary = store_.summary_of(memory))
      erasure_.add_carrier(*summary, Contact::in_view);
    if (stays) texts_[memory.row] = std::move(text);
  }

  Store& store_;
  Erasure& erasure_;
  std::map<std::int64_t, std::string> texts_;
};

}  // namespace

std::map<std::int64_t, std::string> find_repeats(Store& store, Database& conversations, Erasure& erasure) {
  fill_in_refs(store, conversations);
  return RepeatFinder(store, erasure).run();
}

}  // namespace automata::memory
