#include "memory/forget/redactor.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "memory/search/terms.hpp"

namespace automata::memory {
namespace {

// Shares of a fact's words.
constexpr double kAnyWord = 0.01;
constexpr double kMajority = 0.51;
constexpr double kAllWords = 1;

std::size_t count_in(const Clause& clause, const Words& words) {
  return std::ranges::count_if(words, std::bind_front(&Clause::has, &clause));
}

}  // namespace

Redactor::Redactor(Erasure& erasure, std::vector<TurnOutline> turns, std::string mark)
    : erasure_(erasure), turns_(std::move(turns)), mark_(std::move(mark)) {
  for (std::size_t at = 0; at < turns_.size(); ++at) {
    if (turns_[at].contact == Contact::told) find_where_told(at);
  }
}

// "Remember that" saves what an earlier turn said.
void Redactor::find_where_told(std::size_t saving_turn) {
  constexpr std::size_t kMaxTurnsBack = 3;
  if (has_share_of_fact(turns_[saving_turn].message, kAnyWord)) return;
  for (std::size_t back = 1; back <= std::min(saving_turn, kMaxTurnsBack); ++back) {
    TurnOutline& earlier = turns_[saving_turn - back];
    if (has_share_of_fact(earlier.message, kMajority)) {
      earlier.contact = Contact::told;
      return;
    }
  }
}

bool Redactor::has_share_of_fact(const std::string& text, double share) const {
  const Passage passage(text);
  return std::ranges::any_of(erasure_.facts, [&](const Words& words) {
    return !words.empty() &&
           static_cast<double>(passage.count(words)) >= share * static_cast<double>(words.size());
  });
}

// "My bike PIN is 5512" brings up the locker's PIN, but does not ask for it.
bool Redactor::states_something_else(const std::string& message) const {
  const std::string folded = fold_for_search(message);
  const auto is_new = [&](const std::string& word) {
    return std::ranges::none_of(erasure_.facts,
                                [&](const Words& words) { return std::ranges::binary_search(words, word); });
  };
  return !contains(folded, "?") && std::ranges::count_if(content_words(folded), is_new) >= 2;
}

void Redactor::enter(std::size_t turn) {
  const TurnOutline& outline = turns_[turn];
  contact_ = std::max(std::min(contact_, Contact::in_view), outline.contact);
  if (contact_ == Contact::none && is_stated_in(outline.message + "\n" + outline.answer))
    contact_ = Contact::in_view;
  drops_message_ = contact_ == Contact::told && !has_share_of_fact(outline.message, kAllWords);
  if (drops_message_ && outline.message != mark_) erasure_.add_wording(outline.message);
  if (contact_ == Contact::none || contact_ == Contact::told) return;
  if (contact_ == Contact::in_view && !erasure_.may_touch(outline.message)) return;
  Passage message(outline.message);
  cut_statements(message, /*is_in_view=*/true);
  if (message.has_cut()) return;
  if (has_share_of_fact(outline.message, kMajority)) contact_ = Contact::recalled;  // The user asks about it.
  if (states_something_else(outline.message)) contact_ = Contact::in_view;
  for (const Erasure::Trace& trace : erasure_.traces) {
    for (const std::string& word : trace.statement.words()) {
      if (trace.is_short && message.count({word}) > 0) user_words_.insert(word);
    }
  }
}

void Redactor::cut_statements(Passage& passage, bool is_in_view) const {
  std::string folded;
  for (const Clause& clause : passage.clauses()) folded.append(clause.folded).append(" ");
  for (const Erasure::Trace& trace : erasure_.traces) {
    const Statement& statement = trace.statement;
    if ((is_in_view || trace.counts_anywhere) && statement.may_be_in(folded)) statement.cut_from(passage);
    if (is_in_view && trace.is_short)
      passage.cut_if([&](const Clause& clause) { return count_in(clause, statement.codes()) > 0; });
  }
}

// A word that the model can only have from the memory, as in "Good morning, Aoi".
void Redactor::cut_leaked_words(Passage& passage, const std::set<std::string>& accounted) const {
  for (const Erasure::Trace& trace : erasure_.traces) {
    if (!trace.is_short) continue;
    Words distinctive = trace.statement.words();
    std::erase_if(distinctive, [&](const std::string& word) {
      return word.size() < 3 || accounted.contains(word) || erasure_.kept_words.contains(word);
    });
    passage.cut_if([&](const Clause& clause) { return count_in(clause, distinctive) > 0; });
  }
}

bool Redactor::is_stated_in(const std::string& text) const {
  if (!erasure_.may_be_in(text)) return false;
  Passage passage(text);
  cut_statements(passage, /*is_in_view=*/false);
  return passage.has_cut();
}

std::string Redactor::drop(const std::string& message) {
  dropped_.emplace_back(trim(message));
  return mark_;
}

std::string Redactor::from_user(const std::string& text) {
  if (drops_message_) return drop(text);
  if (contact_ != Contact::told) return from_other(text);
  Passage passage(text);
  cut_statements(passage, /*is_in_view=*/true);
  cut_leaked_words(passage, {});
  for (const Words& words : erasure_.facts)
    passage.cut_if([&](const Clause& clause) { return 2 * count_in(clause, words) > words.size(); });
  return passage.joined(mark_);
}

std::string Redactor::from_model(const std::string& text) const {
  if (contact_ == Contact::none || trim(text).empty()) return from_other(text);
  if (drops_message_) return mark_;
  if (contact_ == Contact::in_view && !erasure_.may_touch(text)) return text;
  Passage passage(text);
  cut_statements(passage, /*is_in_view=*/true);
  cut_leaked_words(passage, contact_ == Contact::told ? std::set<std::string>() : user_words_);
  // An answer that should have it, and shows no sign of it, may have it in other words.
  const bool may_paraphrase = contact_ >= Contact::recalled && !passage.has_cut() && !contains(text, mark_);
  return may_paraphrase ? mark_ : passage.joined(mark_);
}

std::string Redactor::from_summary(const std::string& text) const {
  if (contact_ == Contact::none) return from_other(text);
  std::string rest;
  for (const std::string_view line : split_lines(text)) {
    std::string_view quoted = trim(line);
    consume(quoted, "- ");
    const auto is_source = [&](const std::string& message) { return contains(message, quoted); };
    const bool is_dropped = quoted.size() > 3 && std::ranges::any_of(dropped_, is_source);
    rest += is_dropped ? replace_all(line, quoted, mark_) : std::string(line);
  }
  Passage passage(rest);
  cut_statements(passage, /*is_in_view=*/true);
  cut_leaked_words(passage, {});
  return passage.joined(mark_);
}

std::string Redactor::from_other(const std::string& text) const {
  if (!(contact_ == Contact::none ? erasure_.may_be_in(text) : erasure_.may_touch(text))) return text;
  Passage passage(text);
  cut_statements(passage, contact_ != Contact::none);
  return passage.joined(mark_);
}

}  // namespace automata::memory
