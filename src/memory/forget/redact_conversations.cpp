#include "memory/forget/forget.hpp"

#include <algorithm>

#include "agent/history/conversation.hpp"
#include "agent/history/stored_entries.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "memory/forget/redactor.hpp"

namespace automata::memory {
namespace {

TurnOutline outline_of(std::span<const Entry> turn, const std::string& id, const Erasure& erasure) {
  TurnOutline outline{.contact = erasure.contact_of(refs_in(turn))};
  for (const Entry& item : turn) {
    if (const auto* asked = item.as<entry::Prompt>()) outline.message = trim(asked->text);
    if (const auto* note = item.as<entry::Note>(); note != nullptr && note->from_user)
      outline.message.append("\n").append(trim(note->text));
    if (const auto* response = item.as<entry::Response>()) outline.answer = response->message.text;
  }
  const auto known = erasure.turns.find({id, turn.front().id});
  if (known != erasure.turns.end() && known->second.time >= memory_time(turn.front().time))
    outline.contact = std::max(outline.contact, known->second.contact);
  return outline;
}

/// Redacts each kind of entry.
class EntryRedactor {
 public:
  EntryRedactor(const std::string& id, Erasure& erasure, std::vector<TurnOutline> outlines)
      : id_(id), erasure_(erasure), redactor_(erasure, std::move(outlines), mark_) {}

  void redact_turn(std::size_t number, std::span<Entry> turn) {
    redactor_.enter(number);
    const Entry* answer = last_entry<entry::Response>(turn);
    for (Entry& item : turn) {
      const std::string_view speaker = &item == answer ? kAssistant : kUser;
      is_erased_ = std::ranges::any_of(erasure_.erased, [&](const Record& memory) {
        return memory.kind == Kind::turn && memory.conversation == id_ && memory.turn == turn.front().id &&
               memory.speaker == speaker && memory.time == memory_time(item.time);
      });
      is_answer_ = &item == answer;
      std::visit([this](auto& body) { this->redact(body); }, item.body);
    }
  }

 private:
  template <class WithoutText>
  void redact(WithoutText& /*undo*/) {}

  void redact(entry::Prompt& asked) {
    asked.text = is_erased_ ? redactor_.drop(asked.text) : redactor_.from_user(asked.text);
    asked.context = without_memories(asked.context);
    for (entry::Attached& file : asked.attached) file.text = redactor_.from_other(file.text);
    if (redactor_.drops_message()) asked.images.clear();
  }

  void redact(entry::Note& note) {
    note.text = !note.from_user ? redactor_.from_other(note.text)
                : is_erased_    ? redactor_.drop(note.text)
                                : redactor_.from_user(note.text);
  }

  void redact(entry::Response& response) {
    Message& message = response.message;
    const Message before = message;
    message.text = is_erased_ && is_answer_ ? mark_ : redactor_.from_model(message.text);
    for (ToolCall& call : message.calls) redact_strings(call.arguments);
    const auto has_it = [&](const std::string& text) { return redactor_.from_model(text) != text; };
    if (message.text == before.text &&
        std::ranges::equal(message.calls, before.calls, {}, &ToolCall::arguments, &ToolCall::arguments) &&
        !has_it(message.reasoning) && !has_it(message.written))
      return;
    message.reasoning.clear();
    message.written.clear();
    message.written_form.clear();
  }

  void redact(entry::Result& result) {
    result.subject = as_argument(result.subject);
    result.text = result.details.contains(kRecalledIds) ? without_memories(result.text)
                                                        : redactor_.from_other(result.text);
  }

  void redact(entry::Aside& aside) { redact(aside.result); }

  void redact(entry::Announcement& announcement) {
    announcement.said.text = redactor_.from_other(announcement.said.text);
  }

  void redact(entry::Summary& summary) {
    entry::Past& past = summary.past;
    for (std::string* text : {&summary.text, &summary.account, &past.plan})
      *text = redactor_.from_summary(*text);
    for (auto* lines : {&past.finished, &past.stopped}) {
      for (std::string& line : *lines) line = redactor_.from_summary(line);
    }
  }

  std::string without_memories(const std::string& text) const {
    const std::string rest = without_lines(text, [&](const MemoryRef& ref) {
      return erasure_.contact_of({ref}) != Contact::none || redactor_.is_stated_in(join(ref.texts, ""));
    });
    return redactor_.is_stated_in(rest) ? redactor_.from_other(rest) : rest;  // A file may be shown too.
  }

  // In a turn about the memory, a call may pass it on in any words.
  std::string as_argument(const std::string& text) const {
    const auto is_its_text = [&](const Record& memory) {
      return std::ranges::count(erasure_.carriers.at(memory.id).texts, trim(text)) > 0;
    };
    if (redactor_.contact() != Contact::none && std::ranges::any_of(erasure_.erased, is_its_text))
      return mark_;
    return redactor_.contact() >= Contact::recalled ? redactor_.from_summary(text)
                                                    : redactor_.from_other(text);
  }

  void redact_strings(Json& value) const {
    if (value.is_string()) value = as_argument(value.get<std::string>());
    if (!value.is_structured()) return;
    for (Json& part : value) redact_strings(part);
  }

  const std::string mark_ = prompt("memory.erased");
  const std::string& id_;
  Erasure& erasure_;
  Redactor redactor_;
  bool is_erased_ = false;  ///< The current entry is itself an erased memory.
  bool is_answer_ = false;
};

bool names_a_carrier(std::string_view body, const Erasure& erasure) {
  constexpr std::size_t kMaxIdBytes = 256;
  for (std::size_t at = body.find('['); at != std::string_view::npos; at = body.find('[', at + 1)) {
    const std::string_view rest = body.substr(at + 1, kMaxIdBytes + 1);
    if (erasure.carriers.contains(rest.substr(0, rest.find(']')))) return true;
  }
  return false;
}

// Most conversations have no trace of it, and need not be decoded.
std::set<std::string> conversations_to_search(Database& store, const Erasure& erasure, std::int64_t first) {
  std::set<std::string> ids;
  for (const auto& known : erasure.turns) ids.insert(known.first.first);
  Rows rows =
      store.query(fmt::format("SELECT conversation, {} FROM entries WHERE id >= ?", kBodyForModel), first);
  while (rows.next()) {
    std::string id = rows.text(0);
    if (ids.contains(id)) continue;
    const std::string body = rows.text(1);
    if (names_a_carrier(body, erasure) || erasure.may_be_in(body)) ids.insert(std::move(id));
  }
  return ids;
}

}  // namespace

void redact_conversation(Database& store, const std::string& id, Erasure& erasure, std::int64_t first,
                         Contact min_contact) {
  redact_entries(store, id, first, [&](std::vector<Entry>& entries) {
    const std::vector<std::span<Entry>> turns = turns_in(std::span(entries));
    std::vector<TurnOutline> outlines;
    for (const std::span<Entry> turn : turns) {
      TurnOutline& outline = outlines.emplace_back(outline_of(turn, id, erasure));
      outline.contact = std::max(outline.contact, min_contact);
    }
    EntryRedactor redactor(id, erasure, std::move(outlines));
    for (std::size_t at = 0; at < turns.size(); ++at) redactor.redact_turn(at, turns[at]);
  });
}

std::int64_t redact_conversations(Database& store, Erasure& erasure, std::int64_t first) {
  const std::int64_t next = number_in(store.query("SELECT max(id) FROM entries")) + 1;
  for (const std::string& id : conversations_to_search(store, erasure, first))
    redact_conversation(store, id, erasure, first, Contact::none);
  return next;
}

}  // namespace automata::memory
