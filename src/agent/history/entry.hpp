#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "model/model.hpp"

namespace automata {

namespace entry {

/// A file that came with a request.
struct Attached {
  std::string name;
  std::string path;       ///< In the working directory; empty if it is not there.
  std::string text;       ///< What the model is shown: the document, or a note on it.
  bool is_whole = false;  ///< Whether `text` holds all of a document.
};

/// Begins a turn.
struct Prompt {
  std::string text;     ///< As the user gave it.
  std::string context;  ///< What the runtime put with it, such as the time. It never changes afterwards.
  std::vector<Attached> attached;
  std::vector<ModelImage> images;
  Taint taint = Taint::none;  ///< Of `context`.
  Json details;               ///< What extensions record of their parts of `context`.

  /// The attachments, and then the user's words.
  std::string with_attachments() const;
  /// The user has run a command: `text` is that, after a "!".
  bool is_command() const { return details.contains("command"); }
  bool is_in_plan_mode() const { return details.contains("planning"); }
};

/// Said to the model in mid-turn.
struct Note {
  std::string text;
  bool from_user = false;
};

struct Response {
  Message message;
  Usage usage;
};

/// In Result::details: the last line of its text quotes the user, and so outlasts summaries.
inline constexpr auto kEndsWithUsersWords = "quotes_user";

/// The summary of a call that did not run, because the user said no.
inline constexpr auto kDeclined = "You declined this";

struct Result {
  std::string call_id;
  std::string tool;
  std::string subject;
  std::string text;
  bool ok = true;
  std::vector<ModelImage> images;
  // For the user, as in event::ToolFinished.
  std::string summary;
  std::string diff;
  std::vector<FileChange> changes;
  // As the tool declared them then. It may have changed since, or be gone.
  Tool::Kind kind = Tool::Kind::other;
  Taint taint = Taint::documents;
  Json details;

  bool wrote_a_file() const { return ok && kind == Tool::Kind::write; }
  event::ToolFinished as_event() const {
    return {call_id, tool, ok, text, summary, diff, changes, summary == kDeclined};
  }
};

/// A call that the runtime made, which the model is not shown.
struct Aside {
  Result result;
};

/// Takes the model's steps from `from` on out of its sight, since their changes have been taken back. The
/// user still sees them.
struct Restart {
  std::int64_t from = 0;
  int attempt = 0;            ///< The one that begins, or that is restored.
  int limit = 0;              ///< Of attempts. 0 if an earlier one is restored.
  Taint taint = Taint::none;  ///< Of those steps, which what follows may quote.

  Event as_event() const;
};

/// The assistant's own words, between turns. Undo leaves it, since the user has been told.
struct Announcement {
  event::Announcement said;
  std::string context;  ///< Stands before it as a message of the user's, which most templates demand.
};

/// All that later work needs of the entries before `end`, so that they need not be held or read again.
struct Past {
  std::int64_t end = 0;  ///< Never inside a turn. 0 if it stands for nothing.
  int exchanges = 0;
  int summaries = 0;
  Taint taint = Taint::none;
  std::string plan;
  // The lists of a summary. The first two hold the user's messages.
  std::vector<std::string> finished;
  std::vector<std::string> stopped;  ///< Since the last finished request. The user may yet say "go on".
  std::vector<std::string> attached;
};

/// Stands, in requests, for all entries before `keep_from`.
struct Summary {
  std::string text;
  std::string account;  ///< The part of `text` that the model wrote.
  std::int64_t keep_from = 0;
  /// The prompt whose images go with it, being those of the current request.
  std::int64_t images_of = 0;
  Past past;  ///< Up to the turn that `keep_from` is in. Empty in a summary that an older release wrote.
  /// Of the entries that `account` was written from. An earlier summary's is not passed on, or a conversation
  /// that never ends would stay tainted for ever.
  Taint taint = Taint::none;
};

/// Takes back the turn that began with that entry, and all after it.
struct Undo {
  std::int64_t turn = 0;
  bool can_be_redone = false;  ///< Whether what it replaced in the directory was kept.
};

/// Takes back the undo with that id.
struct Redo {
  std::int64_t undo = 0;
  bool files_only = false;  ///< The turn's entries stay undone, since others have taken their place.
};

}  // namespace entry

struct Entry {
  using Body = std::variant<entry::Prompt, entry::Note, entry::Response, entry::Result, entry::Summary,
                            entry::Undo, entry::Announcement, entry::Redo, entry::Aside, entry::Restart>;
  std::int64_t id = 0;
  Body body;
  std::chrono::system_clock::time_point time;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&body);
  }
};

/// The last entry of that kind, or null.
template <class Kind>
const Entry* last_entry(std::span<const Entry> entries) {
  const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                  [](const Entry& item) { return item.as<Kind>() != nullptr; });
  return found == entries.rend() ? nullptr : &*found;
}

/// Whether it is a prompt or an announcement.
bool begins_exchange(const Entry& item);

/// `item` must be older than the undo.
bool is_undone_by(const entry::Undo& undo, const Entry& item);

/// `item` must be older than the restart.
bool is_dropped_by(const entry::Restart& restart, const Entry& item);

/// `first` must hold a prompt.
event::TurnStarted turn_started_by(const Entry& first);

/// Of all the text in them.
Taint taint_of(std::span<const Entry> entries);

/// The messages with which the user steered the turn.
std::vector<std::string> corrections_in(std::span<const Entry> turn);
inline bool is_steered(std::span<const Entry> turn) { return !corrections_in(turn).empty(); }

/// The turn's last command, if that failed.
std::string failed_command(std::span<const Entry> turn);

// The stored form. Released stores depend on these names.
struct StoredEntry {
  std::string kind;
  std::string body;
};
StoredEntry encode_entry(const Entry::Body& body);
Entry::Body decode_entry(const StoredEntry& stored);
std::string_view name_of(Outcome::Status status);
std::string encode_outcome(const Outcome& outcome);
Outcome decode_outcome(std::string_view stored);

}  // namespace automata
