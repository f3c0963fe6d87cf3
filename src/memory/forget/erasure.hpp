#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "memory/provenance.hpp"
#include "memory/record.hpp"
#include "memory/search/passage.hpp"

namespace automata::memory {

/// What is being erased, and what has been found of its spread. It is never stored.
struct Erasure {
  struct Trace {
    Statement statement;
    bool counts_anywhere = false;  ///< Also where nothing shows that the memory was in view.
    bool is_short = false;         ///< So that one of its words, from the model, gives it away.
  };
  struct Carrier {
    std::vector<std::string> texts;
    Contact most = Contact::told;  ///< What a reference to it counts for.
  };
  struct TurnContact {
    Contact contact = Contact::none;
    std::int64_t time = 0;  ///< Of the turn's memory, since a deleted conversation's ids are used again.
  };

  /// One that is to be erased.
  void add(const Memory& memory, std::vector<std::string> earlier_texts);
  /// One that repeats it, and so goes or changes.
  void add_carrier(const Memory& memory, Contact most);
  /// The person's own words for a fact that was saved in others.
  void add_wording(const std::string& text);

  Contact contact_of(const std::vector<MemoryRef>& refs) const;
  /// A quick test, before a text is taken apart.
  bool may_be_in(std::string_view text) const;
  /// The same, for where it was in view: whether the text has any of its words.
  bool may_touch(std::string_view text) const;

  std::vector<Memory> erased;
  std::vector<Words> facts;  ///< Of each version of each erased fact.
  std::vector<Trace> traces;
  std::set<std::string> wordings;
  std::map<std::string, Carrier, std::less<>> carriers;               ///< By id, with the erased ones.
  std::map<std::pair<std::string, std::int64_t>, TurnContact> turns;  ///< By conversation and turn.
  std::set<std::string> kept_words;  ///< Of the facts that stay, which account for the model using them.
};

}  // namespace automata::memory
