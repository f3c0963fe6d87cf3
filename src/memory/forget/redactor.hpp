#pragma once

#include "memory/forget/erasure.hpp"

namespace automata::memory {

struct TurnOutline {
  std::string message;  ///< All that the user said in it.
  std::string answer;
  Contact contact = Contact::none;
};

/// Cuts what is erased from one conversation, turn by turn. Provenance says which turns had it, and words
/// only narrow that down to clauses. Where they cannot, the whole message is cut.
class Redactor {
 public:
  /// `mark` takes the place of what is cut. Other wordings of the facts are added to the erasure.
  Redactor(Erasure& erasure, std::vector<TurnOutline> turns, std::string mark);

  /// Must be called for each turn, in order.
  void enter(std::size_t turn);
  Contact contact() const { return contact_; }
  /// Whether nothing is kept of what the user said in this turn.
  bool drops_message() const { return drops_message_; }
  /// For a message that is erased as a whole, and that a summary may quote.
  std::string drop(const std::string& message);

  std::string from_user(const std::string& text);
  std::string from_model(const std::string& text) const;
  std::string from_summary(const std::string& text) const;
  /// Of tools, files and reminders.
  std::string from_other(const std::string& text) const;

  /// By its words alone, as if the memory had never been in view.
  bool is_stated_in(const std::string& text) const;

 private:
  void find_where_told(std::size_t saving_turn);
  bool has_share_of_fact(const std::string& text, double share) const;
  bool states_something_else(const std::string& message) const;
  void cut_statements(Passage& passage, bool is_in_view) const;
  void cut_leaked_words(Passage& passage, const std::set<std::string>& accounted) const;

  Erasure& erasure_;
  std::vector<TurnOutline> turns_;
  std::string mark_;
  Contact contact_ = Contact::none;
  bool drops_message_ = false;
  std::vector<std::string> dropped_;
  std::set<std::string> user_words_;  ///< Words of the erased text that the user also used for other things.
};

}  // namespace automata::memory
