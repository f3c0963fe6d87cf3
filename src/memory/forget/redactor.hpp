#pragma once

#include <set>
#include <string>
#include <vector>

#include "memory/forget/erasure.hpp"

namespace automata::memory {

struct TurnOutline {
  std::string message;  ///< All that the person said in it.
  std::string answer;
  Contact contact = Contact::none;
};

/// Takes what is erased out of one conversation, turn by turn. Provenance says which turns had it, and words
/// only narrow that down to clauses. Where they cannot, the whole message goes.
class Redactor {
 public:
  /// `mark` takes the place of what is cut. The erasure learns of other words for its facts.
  Redactor(Erasure& erasure, std::vector<TurnOutline> turns, std::string mark);

  /// Must be called for each turn, in order.
  void enter(std::size_t turn);
  Contact contact() const { return contact_; }
  /// Whether nothing is kept of what the person said in this turn.
  bool drops_message() const { return drops_message_; }
  /// For a message that is erased as a whole, and that a summary may quote.
  std::string drop(const std::string& message);

  std::string from_person(const std::string& text);
  std::string from_model(const std::string& text) const;
  std::string from_summary(const std::string& text) const;
  /// Of tools, files and reminders.
  std::string from_elsewhere(const std::string& text) const;

  /// By its words alone, as if the memory had never been in view.
  bool is_stated_in(const std::string& text) const;

 private:
  void find_where_told(std::size_t saving_turn);
  bool has_share_of_fact(const std::string& text, double share) const;
  bool tells_something_else(const std::string& message) const;
  void cut_statements(Passage& passage, bool is_in_view) const;
  void cut_allusions(Passage& passage, const std::set<std::string>& accounted) const;

  Erasure& erasure_;
  std::vector<TurnOutline> turns_;
  std::string mark_;
  Contact contact_ = Contact::none;
  bool drops_message_ = false;
  std::vector<std::string> dropped_;
  std::set<std::string> persons_words_;  ///< Those of the erased text that they have used in other matters.
};

}  // namespace automata::memory
