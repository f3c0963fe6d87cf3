#include <gmock/gmock.h>

#include <map>

#include "automata/events.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

/// The second column of the table in docs/events.md, by the type in the first.
std::map<std::string, std::string> documented_event_fields() {
  const fs::path page = fs::path(__FILE__).parent_path() / "../../docs/events.md";
  const std::string text = read_file_head(page, 1 << 20).value();
  std::map<std::string, std::string> rows;
  bool is_in_table = false;
  for (const std::string_view line : split_lines(text)) {
    is_in_table = line.starts_with("| Type |") || (is_in_table && line.starts_with('|'));
    if (is_in_table && line.starts_with("| `")) rows.emplace(split(line, '`').at(1), split(line, '|').at(2));
  }
  return rows;
}

template <class... Alternatives>
std::vector<Event> default_alternatives(const std::variant<Alternatives...>& /*any*/) {
  return {Alternatives{}...};
}

TEST(Manual, HasOneRowForEachEventWithItsFields) {
  std::map<std::string, std::string> rows = documented_event_fields();
  for (const Event& alternative : default_alternatives(Event{})) {
    Json fields = to_json(alternative);
    const auto row = rows.extract(fields.at("type").get<std::string>());
    ASSERT_TRUE(row) << "No row for " << fields.at("type").dump();
    fields.erase("type");
    for (const auto& field : fields.items()) {
      EXPECT_THAT(row.mapped(), testing::HasSubstr('`' + field.key() + '`')) << row.key();
    }
  }
  EXPECT_THAT(rows, testing::IsEmpty()) << "These rows have no event.";
}

}  // namespace
}  // namespace automata
