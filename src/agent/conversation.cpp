#include "agent/conversation.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

constexpr auto kSelectInfo = "SELECT id, title, folder, updated FROM conversations WHERE ";

ConversationInfo read_info(const Rows& rows) {
  return {rows.text(0), rows.text(1), rows.text(2),
          std::chrono::system_clock::time_point(std::chrono::milliseconds(rows.integer(3)))};
}

fs::path lock_file(const std::string& id) { return data_folder() / "open" / id; }

}  // namespace

Conversation::Conversation(const Conversation& parent, const std::string& call_id)
    : store_(parent.store_),
      info_{.id = parent.info_.id + "/" + call_id, .folder = parent.info_.folder},
      parent_turn_(parent.turn_id()) {}

void Conversation::begin(const Settings& settings, const std::string& title) {
  const std::string id = random_id(8);
  take_lock(id);
  store_.execute("INSERT INTO conversations VALUES (?1, ?2, ?3, ?4, '', ?5, ?5)", id,
                 real_path(settings.workdir).string(), settings.profile, title, store_time_now());
  info_ = {.id = id, .title = title, .updated = std::chrono::system_clock::now()};
}

void Conversation::resume(const std::string& id) {
  Rows found = store_.query(std::string(kSelectInfo) + "id = ?", id);
  if (!found.next())
    throw UsageError(fmt::format("There is no conversation {}. Use --resume alone to pick one.", id));
  take_lock(id);
  info_ = read_info(found);
  Rows rows = store_.query("SELECT id, kind, body FROM entries WHERE conversation = ? ORDER BY id", id);
  while (rows.next()) apply({rows.integer(0), decode_entry({rows.text(1), rows.text(2)})});
}

void Conversation::take_lock(const std::string& id) {
  private_folder(lock_file(id).parent_path());
  lock_ = try_lock(lock_file(id));
  if (!lock_)
    throw Error(
        fmt::format("The conversation {} is open elsewhere. Leave it there first, or start a new one.", id));
}

void Conversation::close() {
  std::error_code ignored;
  if (lock_ && !info_.id.empty()) fs::remove(lock_file(info_.id), ignored);
  lock_ = {};
  info_ = {};
  entries_.clear();
}

void Conversation::settle(const std::string& title, const fs::path& folder) {
  store_.execute("UPDATE conversations SET title = ?, folder = ? WHERE id = ?", title, folder.string(),
                 info_.id);
  info_.title = title;
  info_.folder = folder;
}

void Conversation::append(Entry::Body body) {
  const StoredEntry stored = encode_entry(body);
  const std::int64_t now = store_time_now();
  std::int64_t id = 0;
  store_.transaction([&] {
    store_.execute("UPDATE conversations SET updated = ? WHERE id = ?", now, info_.id);
    Rows added = store_.query("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?) RETURNING id", info_.id, now,
                              stored.kind, stored.body);
    added.next();
    id = added.integer(0);
  });
  info_.updated = std::chrono::system_clock::now();
  apply({id, std::move(body)});
}

void Conversation::apply(Entry added) {
  if (const auto* undo = added.as<entry::Undo>()) {
    std::erase_if(entries_, [&](const Entry& item) { return item.id >= undo->turn; });
  } else {
    entries_.push_back(std::move(added));
  }
}

std::span<const Entry> Conversation::last_turn() const {
  const Entry* start = last_entry<entry::Prompt>(entries_);
  return start == nullptr ? std::span<const Entry>() : std::span(entries_).subspan(start - entries_.data());
}

std::vector<ToolCall> Conversation::open_calls() const {
  const Entry* last = last_entry<entry::Response>(entries_);
  if (last == nullptr) return {};
  std::vector<ToolCall> calls = last->as<entry::Response>()->message.calls;
  for (const Entry& later : std::span(entries_).subspan(last - entries_.data())) {
    const auto* result = later.as<entry::Result>();
    std::erase_if(calls,
                  [&](const ToolCall& call) { return result != nullptr && result->call_id == call.id; });
  }
  return calls;
}

bool Conversation::is_answered() const {
  const auto last = std::find_if(entries_.rbegin(), entries_.rend(),
                                 [](const Entry& item) { return item.as<entry::Summary>() == nullptr; });
  if (last == entries_.rend()) return true;
  const auto* response = last->as<entry::Response>();
  return response != nullptr && response->message.calls.empty();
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

}  // namespace automata
