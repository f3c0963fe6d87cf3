#include "memory/forget/erasure.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {
namespace {

constexpr std::size_t kMaxWordsOfShortText = 12;

// A long text is repeated in parts. Only a fact's parts are sure to matter: an answer's may be pleasantries.
void add_traces(std::vector<Erasure::Trace>& traces, const std::string& text, bool is_fact) {
  const Statement whole(text);
  const std::size_t size = whole.words().size();
  if (size > 0 && size <= kMaxWordsOfShortText)
    traces.push_back({whole, is_fact || size >= (whole.codes().empty() ? 3 : 2), true});
  Passage passage(text);
  if (passage.clauses().size() == 1 && size <= kMaxWordsOfShortText) return;
  for (const Clause& clause : passage.clauses()) {
    const Statement part(clause.text);
    const bool has_code = is_fact && !part.codes().empty();
    if (has_code || part.words().size() >= 3)
      traces.push_back({part, is_fact, has_code && part.words().size() <= kMaxWordsOfShortText});
  }
}

}  // namespace

void Erasure::add(const Record& memory, std::vector<std::string> earlier_texts) {
  std::vector<std::string> texts = std::move(earlier_texts);
  texts.push_back(memory.text);
  for (const std::string& text : texts) {
    add_traces(traces, text, memory.kind == Kind::fact);
    if (memory.kind == Kind::fact) facts.push_back(Statement(text).words());
  }
  carriers[memory.id] = {std::move(texts)};
  erased.push_back(memory);
}

void Erasure::add_carrier(const Record& memory, Contact max_contact) {
  Carrier& carrier = carriers.try_emplace(memory.id, Carrier{{memory.text}, max_contact}).first->second;
  carrier.max_contact = std::max(carrier.max_contact, max_contact);
}

void Erasure::add_wording(const std::string& text) {
  if (!wordings.insert(text).second) return;
  const std::size_t first = traces.size();
  add_traces(traces, text, /*is_fact=*/false);
  // The message may have been about much else.
  for (Trace& trace : std::span(traces).subspan(first)) trace.counts_anywhere = false;
}

Contact Erasure::contact_of(const std::vector<MemoryRef>& refs) const {
  Contact closest = Contact::none;
  for (const MemoryRef& ref : refs) {
    const auto found = carriers.find(ref.id);
    if (found == carriers.end()) continue;
    const auto is_its_text = [&](const std::string& shown) {
      return std::ranges::any_of(found->second.texts, [&](const std::string& text) {
        return ref.contact == Contact::told ? text == shown : contains(text, shown);
      });
    };
    if (ref.texts.empty() || std::ranges::any_of(ref.texts, is_its_text))
      closest = std::max(closest, std::min(ref.contact, found->second.max_contact));
  }
  return closest;
}

bool Erasure::may_touch(std::string_view text) const {
  const std::string folded = fold_for_search(text);
  const auto is_there = [&](const std::string& word) { return contains(folded, word); };
  return std::ranges::any_of(
      traces, [&](const Trace& trace) { return std::ranges::any_of(trace.statement.words(), is_there); });
}

bool Erasure::may_be_in(std::string_view text) const {
  if (std::ranges::none_of(traces, &Trace::counts_anywhere)) return false;
  const std::string folded = fold_for_search(text);
  return std::ranges::any_of(
      traces, [&](const Trace& trace) { return trace.counts_anywhere && trace.statement.may_be_in(folded); });
}

}  // namespace automata::memory
