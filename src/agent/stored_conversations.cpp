#include "agent/stored_conversations.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "store/store.hpp"
#include "workspace/file_record.hpp"

namespace automata {
namespace {

constexpr auto kSelectInfo = "SELECT id, title, folder, updated, profile FROM conversations WHERE ";

ConversationInfo read_info(const Rows& rows) {
  return {rows.text(0), rows.text(1), rows.text(2), from_store_time(rows.integer(3)), rows.text(4)};
}

void require_conversation(Database& store, const std::string& id) {
  if (!find_conversation(store, id)) throw UsageError(fmt::format("There is no conversation {}.", id));
}

// With those of its sub-agents, whose names go on with a slash. "0" is the next character.
constexpr auto kOwnEntries =
    "FROM entries WHERE conversation = ?1 OR (conversation > ?1 || '/' AND conversation < ?1 || '0')";

void erase_undo_copies(Database& store, const ConversationInfo& info) {
  const std::string own_changes = fmt::format("FROM file_changes WHERE turn IN (SELECT id {})", kOwnEntries);
  const std::string folder = info.folder.string();
  const bool shares_folder =
      store.query("SELECT 1 FROM conversations WHERE folder = ? AND id != ?", folder, info.id).next();
  std::vector<std::string> digests;
  const auto take = [&](Rows rows) {
    while (rows.next()) digests.push_back(rows.text(0));
  };
  take(store.query(fmt::format("DELETE {} RETURNING old_digest", own_changes), info.id));
  if (!shares_folder) take(store.query("DELETE FROM known_files WHERE root = ? RETURNING digest", folder));
  for (const std::string& digest : digests) drop_content_if_unused(store, digest);
}

}  // namespace

ConversationLock::ConversationLock(const std::string& id)
    : file_(private_folder(data_folder() / "open") / id), lock_(try_lock(file_)) {
  if (!lock_) {
    throw OpenElsewhere(
        fmt::format("The conversation {} is open elsewhere. Leave it there first, or start a new one.", id));
  }
}

ConversationLock::~ConversationLock() {
  std::error_code ignored;
  fs::remove(file_, ignored);
}

std::optional<ConversationInfo> find_conversation(Database& store, const std::string& id) {
  Rows found = store.query(std::string(kSelectInfo) + "id = ?", id);
  return found.next() ? std::optional(read_info(found)) : std::nullopt;
}

std::optional<ConversationInfo> find_conversation(const std::string& id) {
  Database store = open_store();
  return find_conversation(store, id);
}

std::vector<ConversationInfo> list_conversations(const Settings& settings, int limit) {
  Database store = open_store();
  Rows rows =
      store.query(std::string(kSelectInfo) + "workdir = ? AND profile = ? ORDER BY updated DESC LIMIT ?",
                  real_path(settings.workdir).string(), settings.profile, std::int64_t{limit});
  std::vector<ConversationInfo> found;
  while (rows.next()) found.push_back(read_info(rows));
  return found;
}

void rename_conversation(const std::string& id, const std::string& title) {
  constexpr std::size_t kMostCharacters = 200;
  const std::string_view line = trim(title);
  if (line.empty() || !is_utf8(line) || contains(line, "\n") || count_characters(line) > kMostCharacters)
    throw UsageError(fmt::format("A title is one line of 1 to {} characters.", kMostCharacters));
  Database store = open_store();
  require_conversation(store, id);
  store.execute("UPDATE conversations SET title = ? WHERE id = ?", line, id);
}

void delete_conversation(const std::string& id) {
  Database store = open_store();
  require_conversation(store, id);
  const ConversationLock lock(id);
  store.execute("PRAGMA secure_delete = ON");
  store.transaction([&] {
    if (const auto info = find_conversation(store, id)) erase_undo_copies(store, *info);
    store.execute(fmt::format("DELETE FROM outcomes WHERE turn IN (SELECT id {})", kOwnEntries), id);
    store.execute(fmt::format("DELETE {}", kOwnEntries), id);
    store.execute("DELETE FROM conversations WHERE id = ?", id);
  });
  // The log holds the old pages. A reader that keeps it from being emptied is not worth a long wait.
  store.execute("PRAGMA busy_timeout = 1000");
  store.execute("PRAGMA wal_checkpoint(TRUNCATE)");
}

}  // namespace automata
