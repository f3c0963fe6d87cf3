#include "agent/stored_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "agent/redacted_entries.hpp"
#include "store/store.hpp"

namespace automata {
namespace {

class LatestFirst {
 public:
  // An undo after `before` may reach behind it, past announcements.
  LatestFirst(Database& store, const std::string& id, const EntryRange& range, std::string_view body = "body")
      : rows_(
            store.query(fmt::format("SELECT id, kind, {}, time FROM entries WHERE conversation = ? AND id < ?"
                                    " AND (id < ? OR kind = 'undo') ORDER BY id DESC",
                                    body),
                        id, range.end, range.before)) {}

  /// Empty at an entry before `first`, which is not read.
  std::optional<Entry> next(std::int64_t first = 0) {
    while (rows_.next() && rows_.integer(0) >= first) {
      Entry item{rows_.integer(0), decode_entry({rows_.text(1), rows_.text(2)}),
                 from_store_time(rows_.integer(3))};
      if (const auto* undo = item.as<entry::Undo>()) {
        undone_.turn = std::min(undone_.turn, undo->turn);
      } else if (!is_undone_by(undone_, item)) {
        return item;
      }
    }
    return std::nullopt;
  }

 private:
  Rows rows_;
  entry::Undo undone_{kAfterAllEntries};  ///< The one that reaches furthest back.
};

}  // namespace

EntryPage read_entries(Database& store, const std::string& id, const EntryRange& range) {
  EntryPage page;
  LatestFirst reader(store, id, range);
  int exchanges = 0;
  while (std::optional<Entry> item = reader.next()) {
    if (range.last > 0 && exchanges == range.last) {
      page.earlier = page.entries.back().id;
      break;
    }
    exchanges += begins_exchange(*item) ? 1 : 0;
    page.entries.push_back(*std::move(item));
  }
  std::ranges::reverse(page.entries);
  return page;
}

Tail read_tail(Database& store, const std::string& id, std::int64_t from) {
  Tail tail;
  LatestFirst reader(store, id, {}, kBodyForModel);
  while (std::optional<Entry> item = reader.next(tail.past.end)) {
    const auto* summary = item->as<entry::Summary>();
    if (summary != nullptr && tail.past.end == 0 && summary->past.end <= from) tail.past = summary->past;
    tail.entries.push_back(*std::move(item));
  }
  std::ranges::reverse(tail.entries);
  return tail;
}

std::int64_t last_entry_id(Database& store, const std::string& id) {
  return number_in(store.query("SELECT max(id) FROM entries WHERE conversation = ?", id));
}

int count_exchanges(Database& store, const std::string& id) {
  const Tail tail = read_tail(store, id);
  return tail.past.exchanges + static_cast<int>(std::ranges::count_if(tail.entries, begins_exchange));
}

bool has_announcement(Database& store, const std::string& id, const std::string& key) {
  return store
      .query(
          "SELECT 1 FROM entries INDEXED BY announcements_by_key WHERE kind = 'announcement'"
          " AND json_valid(body) AND conversation = ? AND json_extract(body, '$.key') = ?",
          id, key)
      .next();
}

}  // namespace automata
