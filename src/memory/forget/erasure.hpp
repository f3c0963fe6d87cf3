#pragma once

#include <map>
#include <set>

#include "memory/forget/passage.hpp"
#include "memory/provenance.hpp"
#include "memory/record.hpp"

namespace automata::memory {

/// What is being erased, and what has been found of its spread. It is never stored.
struct Erasure {
  struct Trace {
    Statement statement;
    bool counts_anywhere = false;  ///< Even where the model was not shown the memory.
    bool is_short = false;         ///< One of its words, from the model, is enough to reveal it.
  };
  struct Carrier {
    std::vector<std::string> texts;
    Contact max_contact = Contact::told;  ///< The most that a reference to it counts for.
  };
  struct TurnContact {
    Contact contact = Contact::none;
    std::int64_t time = 0;  ///< Of the turn's memory, since a deleted conversation's ids are used again.
  };

  /// A memory to erase.
  void add(const Record& memory, std::vector<std::string> earlier_texts);
  /// A memory that repeats it, and so is removed or changed.
  void add_carrier(const Record& memory, Contact max_contact);
  /// The user's own wording of a fact that was saved in other words.
  void add_wording(const std::string& text);

  Contact contact_of(const std::vector<MemoryRef>& refs) const;
  /// A quick test, before a text is split into clauses.
  bool may_be_in(std::string_view text) const;
  /// The same, for where it was in view: whether the text has any of its words.
  bool may_touch(std::string_view text) const;

  std::vector<Record> erased;
  std::vector<Words> facts;  ///< Of each version of each erased fact.
  std::vector<Trace> traces;
  std::set<std::string> wordings;
  std::map<std::string, Carrier, std::less<>> carriers;               ///< By id, with the erased ones.
  std::map<std::pair<std::string, std::int64_t>, TurnContact> turns;  ///< By conversation and turn.
  std::set<std::string> kept_words;  ///< Of the facts that stay, which account for the model using them.
};

}  // namespace automata::memory
