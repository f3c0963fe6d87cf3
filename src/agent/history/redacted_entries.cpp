#include "agent/history/redacted_entries.hpp"

#include <fmt/format.h>

#include "agent/history/stored_entries.hpp"
#include "base/digest.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

// Named like a sub-agent's conversation, so it is in no list and is deleted with its parent.
std::string redaction_log_of(const std::string& id) { return id + "/redactions"; }

// Nobody is shown a summary or a prompt's context, so those need no first form.
void store_redacted(Database& store, const Entry& item, const std::string& body) {
  if (item.as<entry::Summary>() != nullptr)
    return store.execute("UPDATE entries SET body = ? WHERE id = ?", body, item.id);
  store.execute("UPDATE entries SET body = json_set(body, '$.for_model', ?) WHERE id = ?", body, item.id);
  if (const auto* asked = item.as<entry::Prompt>()) {
    store.execute("UPDATE entries SET body = json_set(body, '$.context', ?) WHERE id = ?", asked->context,
                  item.id);
  }
}

}  // namespace

std::vector<Entry> read_for_model(Database& store, const std::string& id, std::int64_t first) {
  Rows rows = store.query(fmt::format("SELECT id, kind, {}, time FROM entries WHERE conversation = ?"
                                      " AND id >= ? AND kind != 'redaction' ORDER BY id",
                                      kBodyForModel),
                          id, first);
  std::vector<Entry> entries;
  while (rows.next()) {
    const StoredEntry stored{rows.text(1), rows.text(2)};
    try {
      entries.push_back({rows.integer(0), decode_entry(stored), from_store_time(rows.integer(3))});
    } catch (const Error&) {
      continue;  // It cannot be sent either.
    }
  }
  return entries;
}

bool redact_entries(Database& store, const std::string& id, std::int64_t first,
                    const std::function<void(std::vector<Entry>&)>& redact) {
  bool has_changed = false;
  store.transaction([&] {
    std::vector<Entry> entries = read_for_model(store, id, first);
    std::vector<std::string> digests;
    digests.reserve(entries.size());
    for (const Entry& item : entries) digests.push_back(sha256(encode_entry(item.body).body));
    redact(entries);
    for (std::size_t at = 0; at < entries.size(); ++at) {
      const std::string body = encode_entry(entries[at].body).body;
      if (sha256(body) == digests[at]) continue;
      store_redacted(store, entries[at], body);
      has_changed = true;
    }
    if (has_changed) {
      store.execute("INSERT INTO entries VALUES (NULL, ?, ?, 'redaction', '{}')", redaction_log_of(id),
                    store_time_now());
    }
  });
  return has_changed;
}

std::int64_t last_redaction(Database& store, const std::string& id) {
  return last_entry_id(store, redaction_log_of(id));
}

}  // namespace automata
