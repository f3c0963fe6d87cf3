#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "model/model.hpp"

namespace automata {

namespace entry {

/// Begins a turn.
struct Prompt {
  std::string text;     ///< As the person gave it.
  std::string context;  ///< What the runtime put with it, such as the time. It never changes afterwards.
};

/// Said to the model in mid-turn.
struct Note {
  std::string text;
  bool from_person = false;
};

struct Response {
  Message message;
  Usage usage;
};

struct Result {
  std::string call_id;
  std::string tool;
  std::string subject;
  std::string text;
  bool ok = true;
};

/// Stands, in requests, for all entries before `keep_from`.
struct Summary {
  std::string text;
  std::string account;  ///< The part of `text` that the model wrote.
  std::int64_t keep_from = 0;
};

/// Takes back the turn that began with that entry, and all after it.
struct Undo {
  std::int64_t turn = 0;
};

}  // namespace entry

struct Entry {
  using Body =
      std::variant<entry::Prompt, entry::Note, entry::Response, entry::Result, entry::Summary, entry::Undo>;
  std::int64_t id = 0;
  Body body;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&body);
  }
};

// The stored form. Released stores depend on these names.
struct StoredEntry {
  std::string kind;
  std::string body;
};
StoredEntry encode_entry(const Entry::Body& body);
Entry::Body decode_entry(const StoredEntry& stored);

}  // namespace automata
