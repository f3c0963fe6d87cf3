#include "memory/memory_store.hpp"

#include <fmt/format.h>

#include <array>

#include "os/files.hpp"

namespace automata::memory {
namespace {

constexpr std::int64_t kApplicationId = 0x4C414D4D;  // "LAMM", as the first migration sets it.

// Append only: a released migration never changes.
constexpr std::array<std::string_view, 4> kMemoryMigrations = {R"(
PRAGMA application_id = 0x4C414D4D;

CREATE TABLE memories (
  row INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL CHECK (kind IN ('fact', 'turn', 'summary')),
  time INTEGER NOT NULL,
  speaker TEXT NOT NULL,
  conversation TEXT NOT NULL,
  turn INTEGER NOT NULL,
  source TEXT NOT NULL CHECK (source IN ('person', 'documents', 'web')),
  pinned INTEGER NOT NULL,
  summary INTEGER NOT NULL DEFAULT 0,  -- of a turn: its summary's row; 0 before it has one, -1 once that is forgotten
  word_key INTEGER NOT NULL DEFAULT 0, -- its rowid in `words`
  digest TEXT NOT NULL,                -- of the text, to find twins
  text TEXT NOT NULL
);
CREATE INDEX memories_by_time ON memories (time);
CREATE INDEX memories_by_digest ON memories (digest);
CREATE INDEX pinned_memories ON memories (row) WHERE pinned;
CREATE INDEX turns_by_conversation ON memories (conversation) WHERE kind = 'turn';
CREATE INDEX turns_by_summary ON memories (summary) WHERE kind = 'turn';

CREATE TABLE earlier_versions (memory INTEGER NOT NULL, replaced INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX earlier_versions_by_memory ON earlier_versions (memory);

-- Outlives the turn's memories, so that a forgotten turn is not recorded again.
CREATE TABLE recorded_turns (
  place INTEGER PRIMARY KEY,
  conversation TEXT NOT NULL,
  turn INTEGER NOT NULL,
  time INTEGER NOT NULL
);
CREATE INDEX recorded_turns_by_conversation ON recorded_turns (conversation);

CREATE VIRTUAL TABLE words USING fts5 (terms, tokenize = 'porter ascii', detail = none, columnsize = 0);

CREATE TABLE vectors (memory INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE sign_blocks (block INTEGER PRIMARY KEY, slots BLOB NOT NULL);
CREATE TABLE awaiting_vectors (kind INTEGER, memory INTEGER, PRIMARY KEY (kind DESC, memory)) WITHOUT ROWID;

CREATE TABLE state (
  last_id INTEGER NOT NULL DEFAULT 0,
  indexed_memories INTEGER NOT NULL DEFAULT 0,
  indexed_terms INTEGER NOT NULL DEFAULT 0,
  removals INTEGER NOT NULL DEFAULT 0,
  scrubbed_removals INTEGER NOT NULL DEFAULT 0,
  has_old_list INTEGER NOT NULL DEFAULT 0,
  model_mark BLOB NOT NULL DEFAULT x'',
  model_floor INTEGER NOT NULL DEFAULT 0 -- in thousandths
);
INSERT INTO state DEFAULT VALUES;
)",
                                                               R"(
CREATE INDEX facts_by_time ON memories (time) WHERE kind = 'fact';
CREATE INDEX summaries_by_time ON memories (time) WHERE kind = 'summary';
)",
                                                               R"(
-- Of a turn: the memories that it saved or was shown, as a JSON object by their ids.
ALTER TABLE memories ADD COLUMN refs TEXT NOT NULL DEFAULT '';
)",
                                                               R"(
CREATE TABLE word_tables (first_row INTEGER PRIMARY KEY, has_deleted_terms INTEGER NOT NULL DEFAULT 0);
INSERT INTO word_tables VALUES (0, 1);

-- The index of `refs`: each memory's id, with the conversations that have had to do with it.
CREATE TABLE contacts (memory TEXT, conversation TEXT, PRIMARY KEY (memory, conversation)) WITHOUT ROWID;
INSERT INTO contacts SELECT DISTINCT key, conversation FROM memories, json_each(refs) WHERE json_valid(refs);
CREATE INDEX turns_without_refs ON memories (conversation) WHERE kind = 'turn' AND refs = '' AND turn != 0;
)"};

}  // namespace

Database open_memory_file(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) {
    throw UsageError(fmt::format(
        "`memory.path` is the directory {}. Name a file, such as memory.sqlite in it.", file.string()));
  }
  const bool is_new = !fs::exists(file, ignored) || fs::is_empty(file, ignored);
  private_directory(file.parent_path());
  Database database(file, kMemoryMigrations);
  if (number_from(database, "PRAGMA application_id") != kApplicationId)
    throw UsageError(fmt::format("{} is no memory store. Give `memory.path` another file.", file.string()));
  database.execute("PRAGMA secure_delete = ON");
  for (const char* ending : {"", "-wal", "-shm"}) {
    if (is_new)
      fs::permissions(file.string() + ending, fs::perms::owner_read | fs::perms::owner_write, ignored);
  }
  return database;
}

}  // namespace automata::memory
