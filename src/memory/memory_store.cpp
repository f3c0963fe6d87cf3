#include "memory/memory_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/files.hpp"
#include "memory/memory_file.hpp"
#include "memory/provenance.hpp"
#include "memory/search/vector_index.hpp"
#include "memory/search/word_tables.hpp"
#include "store/store.hpp"

namespace automata::memory {

Store::Store(const Settings& settings)
    : path_(settings.memory.path), database_(open_memory_file(memory_store_path(settings.memory))) {
  import_old_list(*this, settings);
}

std::vector<Record> Store::read(Rows rows) {
  std::vector<Record> found;
  while (rows.next()) {
    found.push_back({rows.integer(0), rows.text(1), parse_memory_kind(rows.text(2)).value_or(Kind::fact),
                     rows.text(3), rows.integer(4), rows.text(5), rows.text(6), rows.integer(7),
                     parse_source(rows.text(8)).value_or(Taint::web), rows.integer(9) != 0, rows.text(10)});
  }
  return found;
}

Record Store::get(std::string_view id) {
  std::vector<Record> found = select("WHERE id = ?", id);
  if (found.empty()) {  // As it is shown to the model, or typed through an input method.
    const std::string typed = fold_width(id);
    std::string_view bare = trim(typed);
    if (consume(bare, "[") && bare.ends_with(']')) bare.remove_suffix(1);
    consume(bare, "#");
    found = select("WHERE id = ?", bare);
  }
  if (!found.empty()) return std::move(found.front());
  throw NotFound(fmt::format("There is no memory {}. Search or list the memories to see their ids.",
                             escape_invalid_utf8(utf8_head(id, 80))));
}

std::optional<Record> Store::at(std::int64_t row) {
  std::vector<Record> found = select("WHERE row = ?", row);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

bool Store::has_id(std::string_view id) {
  return number_from(database_, "SELECT 1 FROM memories WHERE id = ?", id) != 0;
}

std::vector<Record> Store::list(std::optional<Kind> kind, std::size_t limit, std::size_t offset) {
  std::vector<Record> found = pinned();
  std::erase_if(found, [&](const Record& memory) { return kind && memory.kind != kind; });
  const std::size_t skipped = std::min(offset, found.size());
  found.erase(found.begin(), found.begin() + skipped);
  found.resize(std::min(found.size(), limit));
  // The kind is spelled out, so that the few facts among many turns are found by their own index.
  const std::string of_kind = kind ? fmt::format("AND kind = '{}'", name_of(*kind)) : "";
  std::ranges::move(
      select(fmt::format("WHERE NOT pinned {} ORDER BY time DESC, row DESC LIMIT ? OFFSET ?", of_kind),
             static_cast<std::int64_t>(limit - found.size()), static_cast<std::int64_t>(offset - skipped)),
      std::back_inserter(found));
  return found;
}

std::vector<Record> Store::pinned() { return select("WHERE pinned ORDER BY row"); }

bool Store::can_pin(std::size_t bytes) {
  constexpr std::size_t kMaxPinnedBytes = 2048;
  for (const Record& memory : pinned()) bytes += memory.text.size();
  return bytes <= kMaxPinnedBytes;
}

std::vector<MemoryVersion> Store::earlier_versions(const Record& memory) {
  Rows rows = database_.query("SELECT replaced, text FROM earlier_versions WHERE memory = ? ORDER BY rowid",
                              memory.row);
  std::vector<MemoryVersion> versions;
  while (rows.next()) versions.push_back({rows.text(1), from_store_time(rows.integer(0))});
  return versions;
}

// No statement here may touch several rows or have RETURNING: SQLite would make a savepoint for it, at which
// FTS5 writes out what it holds, and an import would take ten times as long.
Record Store::insert(Record memory) {
  while (memory.id.empty()) {
    database_.execute("UPDATE state SET last_id = last_id + 1 WHERE rowid = 1");
    memory.id = std::to_string(number_from(database_, "SELECT last_id FROM state"));
    if (has_id(memory.id)) memory.id.clear();
  }
  database_.execute(
      "INSERT INTO memories (id, kind, time, speaker, conversation, turn, source, pinned, digest, text, "
      "refs) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      memory.id, name_of(memory.kind), memory.time, memory.speaker, memory.conversation, memory.turn,
      name_of(memory.source), std::int64_t{memory.pinned}, digest_of(memory.text), memory.text, memory.refs);
  memory.row = number_from(database_, "SELECT last_insert_rowid()");
  extend_word_tables(database_, memory);
  index_words(database_, memory);
  enqueue_vector(database_, memory);
  if (!memory.refs.empty()) note_contacts(memory.conversation, memory.refs);
  return memory;
}

void Store::note_contacts(const std::string& conversation, std::string_view refs) {
  for (const MemoryRef& ref : decode_refs(refs))
    database_.execute("INSERT OR IGNORE INTO contacts VALUES (?, ?)", ref.id, conversation);
}

Record Store::add_fact(std::string_view text, Taint source, bool pinned) {
  check_text(text);
  Record fact{.text = std::string(trim(text)), .time = memory_time(), .source = source};
  database_.transaction([&] {
    const auto known =
        select("WHERE digest = ? AND kind = 'fact' AND text = ?", digest_of(fact.text), fact.text);
    fact = known.empty() ? insert(fact) : known.front();
    if (pinned) fact = apply(fact, {.pinned = true});
  });
  return fact;
}

Record Store::change(std::string_view id, const Change& change) {
  if (change.text) check_text(*change.text);
  Record changed;
  database_.transaction([&] { changed = apply(get(id), change); });
  return changed;
}

Record Store::apply(Record memory, const Change& change) {
  if (change.text && trim(*change.text) != memory.text) {
    database_.execute("INSERT INTO earlier_versions VALUES (?, ?, ?)", memory.row, memory_time(),
                      memory.text);
    remove_summary_of(memory);
    unindex_words(database_, memory.row);
    drop_vector(database_, memory);
    memory.text = trim(*change.text);
    memory.source = std::max(memory.source, change.source);
    if (memory.kind == Kind::fact) memory.time = memory_time();
    index_words(database_, memory);
    enqueue_vector(database_, memory);
  }
  memory.pinned = change.pinned.value_or(memory.pinned);
  database_.execute(
      "UPDATE memories SET text = ?, digest = ?, time = ?, source = ?, pinned = ? WHERE row = ?", memory.text,
      digest_of(memory.text), memory.time, name_of(memory.source), std::int64_t{memory.pinned}, memory.row);
  if (memory.pinned && !can_pin(0))
    throw UsageError("The pinned memories would be over their limit of 2 KiB. Unpin or shorten one first.");
  return memory;
}

void Store::restore(const Record& wanted) {
  if (!has_id(wanted.id)) {
    // It may have been saved again meanwhile, under another id.
    if (!select("WHERE digest = ? AND kind = 'fact' AND text = ?", digest_of(wanted.text), wanted.text)
             .empty())
      return;
    insert(wanted);
  }
  const Record memory = apply(get(wanted.id), {.text = wanted.text, .pinned = wanted.pinned});
  database_.execute("UPDATE memories SET time = ?, source = ? WHERE row = ?", wanted.time,
                    name_of(wanted.source), memory.row);
}

std::optional<Record> Store::summary_of(const Record& turn) {
  return at(number_from(database_, "SELECT summary FROM memories WHERE row = ?", turn.row));
}

// The summary's other turns are summarised again.
void Store::remove_summary_of(const Record& turn) {
  const std::optional<Record> summary = summary_of(turn);
  if (!summary) return;
  database_.execute("UPDATE memories SET summary = 0 WHERE kind = 'turn' AND summary = ?", summary->row);
  remove(*summary);
}

void Store::remove(const Record& memory) {
  if (!at(memory.row)) return;  // It was removed with another.
  remove_summary_of(memory);
  if (memory.kind == Kind::summary)
    database_.execute("UPDATE memories SET summary = -1 WHERE kind = 'turn' AND summary = ?", memory.row);
  unindex_words(database_, memory.row);
  drop_vector(database_, memory);
  database_.execute("DELETE FROM earlier_versions WHERE memory = ?", memory.row);
  database_.execute("DELETE FROM memories WHERE row = ?", memory.row);
  database_.execute("UPDATE state SET removals = removals + 1 WHERE rowid = 1");
}

void Store::overwrite(const Record& memory, const std::string& text) {
  // The mark may be longer than what it replaces, and the limit on pinned text must not stop an erasure.
  apply(memory, {.text = text, .pinned = memory.pinned && text.size() <= memory.text.size()});
  database_.execute("DELETE FROM earlier_versions WHERE memory = ?", memory.row);
  database_.execute("UPDATE state SET removals = removals + 1 WHERE rowid = 1");
}

// secure_delete alone leaves three traces: FTS5 keeps a deleted term until its segments are merged, a page
// keeps old copies of rows that have moved, and the log keeps old pages.
void Store::scrub() {
  const std::int64_t removals =
      number_from(database_, "SELECT removals FROM state WHERE removals > scrubbed_removals");
  if (removals == 0) return;
  constexpr auto kUnfinished =
      "It is deleted, but its traces stay in the file until the next `memory summarize`. ";
  try {
    merge_word_tables(database_);
    if (database_.wipe_unused_space(
            [&] { database_.execute("UPDATE state SET scrubbed_removals = ?", removals); }))
      return;
  } catch (const Error& error) {
    throw Error(std::string(kUnfinished) + error.what());
  }
  throw Error(std::string(kUnfinished) + "Another program is reading the file: close that.");
}

}  // namespace automata::memory
