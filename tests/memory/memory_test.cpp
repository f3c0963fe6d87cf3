#include "automata/memory.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json.hpp"
#include "config/files.hpp"
#include "memory/search/word_index.hpp"
#include "memory/search/word_tables.hpp"
#include "model/random_text.hpp"
#include "os/files.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

class MemoryApi : public testing::Test {
 protected:
  std::vector<std::string> texts(const MemoryQuery& query = {}) {
    std::vector<std::string> found;
    for (const Memory& memory : store.search(query)) found.push_back(memory.text);
    return found;
  }

  ScratchHome home;
  Settings settings{.timezone = "Asia/Tokyo"};
  MemoryStore store{settings};
};

TEST_F(MemoryApi, AFactIsSavedOnceAndSeenThroughAnotherObject) {
  EXPECT_FALSE(has_memories(settings));
  const Memory fact = store.add("  The cat is called Mochi. ");
  EXPECT_EQ(store.add("The cat is called Mochi.").id, fact.id);
  EXPECT_LT(std::chrono::abs(std::chrono::system_clock::now() - fact.time), std::chrono::minutes(1));
  EXPECT_EQ(MemoryStore(settings).get(fact.id).text, "The cat is called Mochi.");
  EXPECT_TRUE(has_memories(settings));
}

TEST_F(MemoryApi, ABlankQueryListsThePinnedAndThenTheLatest) {
  store.add("green tea", /*pinned=*/true);
  store.add("black tea");
  store.add("coffee");
  EXPECT_THAT(texts(), ElementsAre("green tea", "coffee", "black tea"));
  EXPECT_THAT(texts({.text = " ", .limit = 1, .offset = 1}), ElementsAre("coffee"));
  EXPECT_THAT(texts({.kind = Memory::Kind::turn}), IsEmpty());
}

TEST_F(MemoryApi, MatchesComeInPages) {
  for (const char* text : {"green tea", "black tea", "coffee"}) store.add(text);
  EXPECT_THAT(texts({.text = "green tea", .limit = 1}), ElementsAre("green tea"));
  EXPECT_THAT(texts({.text = "green tea", .limit = SIZE_MAX, .offset = 1}), ElementsAre("black tea"));
  for (const char* query : {"tea", ""}) {
    EXPECT_THAT(texts({.text = query, .limit = 0}), IsEmpty());
    EXPECT_THAT(texts({.text = query, .offset = SIZE_MAX}), IsEmpty());
  }
}

TEST_F(MemoryApi, AChangeKeepsTheEarlierTextOrDoesNothing) {
  const std::string id = store.add("Lives in Nara").id;
  EXPECT_TRUE(store.change(id, {"Lives in Kobe", true}).pinned);
  EXPECT_THROW(store.change(id, {.text = std::string(3000, 'a')}), UsageError);  // Too long to stay pinned.
  EXPECT_EQ(store.get(id).text, "Lives in Kobe");
  EXPECT_THAT(store.earlier_versions(id), ElementsAre(Field(&MemoryVersion::text, "Lives in Nara")));
}

TEST_F(MemoryApi, ForgettingIsAllOrNothingAndCutsRepeats) {
  const std::string id = store.add("The locker PIN is 9082").id;
  store.import_lines(R"({"text": "My locker PIN is 9082 and I like tea.", "speaker": "user"})", "turns");
  EXPECT_THROW(store.forget({id, "none"}), NotFound);
  EXPECT_EQ(store.forget({id}).repeats, 1U);
  EXPECT_THROW(store.get(id), NotFound);
  EXPECT_THAT(texts(), ElementsAre("… and I like tea."));
}

TEST_F(MemoryApi, AnOldTurnIsRecalledByItsRareWordAmongCommonOnes) {
  std::string lines = R"({"text": "tea and cake with the zeppelin", "speaker": "user"})";
  for (int turn = 0; turn < 1500; ++turn)
    lines += fmt::format("\n{}", dump({{"text", fmt::format("tea and cake {}", turn)},
                                       {"conversation", std::to_string(turn)}}));
  store.import_lines(lines, "turns");
  EXPECT_THAT(texts({.text = "tea cake zeppelin", .only_relevant = true}),
              ElementsAre("tea and cake with the zeppelin"));
  EXPECT_EQ(texts({.text = "tea", .limit = 2000}).size(), 1501U);
}

TEST_F(MemoryApi, TheTablesOfALargeIndexAreSearchedAndScrubbedAsOne) {
  memory::Store opened(settings);
  const std::string id = store.add("The zeppelin is in hangar 9082").id;
  for (const std::string turn : {"first", "second", "third"}) {
    const std::string text = fmt::format("The zeppelin is in hangar 9082. The {} tea.", turn);
    store.import_lines(dump({{"text", text}, {"conversation", turn}}), "turns");
    opened.database().execute("UPDATE sqlite_sequence SET seq = seq + 70000");  // As if that many had come.
  }
  store.add("The last tea.");
  ASSERT_EQ(memory::word_tables(opened.database()).size(), 3U);
  EXPECT_EQ(texts({.text = "tea"}).size(), 4U);
  EXPECT_EQ(texts({.text = "zeppel", .kind = Memory::Kind::turn}).size(), 3U);
  EXPECT_THAT(texts({.text = "tea", .kind = Memory::Kind::fact}), ElementsAre("The last tea."));

  EXPECT_EQ(store.forget({id}).repeats, 3U);
  EXPECT_THAT(texts({.text = "zeppelin"}), IsEmpty());
  EXPECT_THAT(texts({.text = "second"}), ElementsAre("…. The second tea."));
  for (const char* ending : {"", "-wal"}) {
    const Fd file = open_for_reading(memory_store_path(settings.memory).string() + ending);
    EXPECT_EQ(read_up_to(file.get(), 1 << 24).find("eppelin"), std::string::npos);
  }
}

// Forgetting reads only the turns that the index gives it.
TEST_F(MemoryApi, TheIndexFindsATextByEachOfItsContentWords) {
  memory::Store opened(settings);
  RandomText random(3);
  for (int round = 0; round < 300; ++round) {
    const std::string text =
        "x " + random.join({"runn", "stud", "hous", "ties", "ing", "ies",  "ed", "s",  "e",  "y",      "É",
                            "９",   "08",   " ",    " ",    "-",   "'",    "\"", "の", "は", "あおい", "です",
                            "東",   "京都", "ｶﾞ",   "ター", "・",  "한국", "☕", "〒", "ß"});
    const memory::Record fact = opened.add_fact(text, Taint::none);
    for (const std::string& word : memory::content_words(memory::fold_for_search(text))) {
      EXPECT_THAT(memory::rows_with_word(opened.database(), word, SIZE_MAX), testing::Contains(fact.row))
          << word << " of " << text;
    }
  }
}

TEST_F(MemoryApi, ExportGivesBackWhatWasImported) {
  const std::string line =
      R"({"id":"a","text":"猫","time":"2026-03-01T09:00:00.5+09:00","kind":"turn","speaker":"Aoi",)"
      R"("conversation":"k3","pinned":false,"source":"web"})";
  EXPECT_EQ(store.import_lines(line, "in").added, 1U);
  EXPECT_EQ(store.import_lines(line, "in").known, 1U);
  EXPECT_EQ(store.get("a").source, Taint::web);
  EXPECT_EQ(to_json(store.get("a"), settings).dump(), line);
  std::string exported;
  store.export_lines([&](std::string_view lines) { exported += lines; });
  EXPECT_EQ(exported, line + "\n");
}

TEST_F(MemoryApi, BadInputIsAUsageErrorAndStoresNothing) {
  for (const char* text : {"", "　", "\xFF"}) EXPECT_THROW(store.add(text), UsageError);
  EXPECT_THAT([&] { store.import_lines("\"good\"\n{bad", "in.jsonl"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("in.jsonl:2")));
  EXPECT_THROW(parse_memory_kind("rumour"), UsageError);
  EXPECT_THAT(texts(), IsEmpty());
}

TEST_F(MemoryApi, AStoreCanBeMovedAndNeedsNoEmbeddingModel) {
  MemoryStore moved = std::move(store);
  moved.add("tea");
  EXPECT_FALSE(moved.embed_pending(std::chrono::seconds(1)));
  EXPECT_EQ(moved.search({"tea"}).size(), 1U);
}

TEST(MemoryExcerpt, ShowsTheQueryAndEndsAtAnySize) {
  const Memory memory{.text = std::string(500, 'a') + " needle " + std::string(500, 'b')};
  EXPECT_THAT(excerpt(memory, "needle", 80), HasSubstr("needle"));
  EXPECT_EQ(excerpt(memory, "needle", 0), "…");
}

}  // namespace
}  // namespace automata
