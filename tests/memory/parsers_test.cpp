#include <gmock/gmock.h>

#include <random>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "memory/memory_file.hpp"
#include "memory/search/search.hpp"
#include "support/scratch_home.hpp"

namespace automata::memory {
namespace {

std::string jumble(std::mt19937& random, const std::vector<std::string_view>& pieces, std::size_t limit) {
  std::string text;
  for (std::size_t count = 1 + (random() % limit); count > 0; --count)
    text += pieces[random() % pieces.size()];
  return text;
}

TEST(MemoryTerms, AnyTextIsFoundByItselfAndNoQueryIsAnError) {
  const std::vector<std::string_view> pieces = {
      "a",  "Running", "the", "É",  "ß",      "İ", "猫", "予約", "の",     "ください", "ｶﾞ",
      "ー", "・",      "한",  "🍣", "\u0301", "½", "㌔", "\"",   "*",      " ",        "\n",
      "OR", "NEAR",    "(",   "^",  ":",      "_", "12", "कि",   "\u200D", {"\0", 1}};
  const ScratchHome home;
  Store store{Settings()};
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    Record stored{.text = jumble(random, pieces, 6)};
    SCOPED_TRACE(stored.text);
    store.database().transaction([&] { stored = store.insert(stored); });
    EXPECT_EQ(search(store, {stored.text}, {}).size(), index_terms(stored.text).count > 0 ? 1 : 0);
    search(store, {jumble(random, pieces, 200) + "\xFF"}, {});
    store.database().transaction([&] { store.remove(stored); });

    const std::string shown = excerpt(jumble(random, pieces, 200), query_terms(stored.text), 40);
    EXPECT_TRUE(is_utf8(shown));
    EXPECT_LE(shown.size(), 46);
  }
}

TEST(MemoryWords, AnOldFactIsFoundByAWordThatIsTooCommonToReadInFull) {
  const ScratchHome home;
  Store store{Settings()};
  std::vector<FileLine> lines(1000, {{.kind = Kind::turn, .text = "tea and more"}});
  for (std::size_t at = 0; at < lines.size(); ++at) lines[at].memory.conversation = std::to_string(at);
  lines.front().memory = {.text = "tea"};
  import_memories(store, lines, {});
  std::string query = "teas";  // As the longest term it gets the smallest share.
  for (int number = 0; number < 60; ++number) query += " " + std::to_string(number);
  EXPECT_EQ(search(store, {query}, {}).front().text, "tea");
}

TEST(MemoryFile, ADamagedFileIsReadOrRefusedWithItsName) {
  const std::string clean =
      R"({"id":3,"text":"猫","time":"2026-03-01T09:00:00.5+09:00","pinned":true,"kind":"turn"})"
      "\n\"b\"\n";
  const std::vector<std::string_view> pieces = {"",  "9", "99999", "-",    "\"",      "[",   "]",
                                                "{", ",", "\r",    "null", "\\u0000", "\xE7"};
  std::mt19937 random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = clean;
    damaged.replace(random() % damaged.size(), random() % 4, jumble(random, pieces, 2));
    try {
      for (const FileLine& line : parse_memory_file(damaged, "in.jsonl", "UTC"))
        EXPECT_EQ(parse_memory_file(to_json(to_memory(line.memory), Settings{.timezone = "UTC"}).dump(),
                                    "out", "UTC")
                      .at(0)
                      .memory.time,
                  line.memory.time);
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("in.jsonl")) << damaged;
    }
  }
}

}  // namespace
}  // namespace automata::memory
