#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <fstream>
#include <set>

#include "automata/error.hpp"
#include "model/random_text.hpp"
#include "store/database.hpp"
#include "store/errors.hpp"
#include "support/scratch_home.hpp"

namespace automata {
namespace {

constexpr std::array<std::string_view, 1> kNotes = {R"(
CREATE TABLE notes (number INTEGER PRIMARY KEY, text TEXT);
CREATE TABLE wipes (time INTEGER);
)"};

class Wipe : public testing::Test {
 protected:
  Database open() const {
    Database opened(file, kNotes);
    opened.execute("PRAGMA secure_delete = ON");
    return opened;
  }

  bool wipe() {
    return database.wipe_unused_space([&] { database.execute("INSERT INTO wipes VALUES (1)"); });
  }

  // Rows of all sizes in no order, so that they move between pages. Each version has a mark of its own.
  void churn(Database& writer, int changes) {
    writer.transaction([&] {
      for (int change = 0; change < changes; ++change) {
        const auto number = static_cast<std::int64_t>(random.below(1500));
        if (random.below(4) == 0) {
          writer.execute("DELETE FROM notes WHERE number = ?", number);
          notes.erase(number);
          continue;
        }
        const std::string mark = fmt::format("<{:06}>", ++versions);
        std::string& text = notes[number] = "";
        for (std::size_t count = 2 + random.below(random.below(20) == 0 ? 2000 : 40); count > 0; --count)
          text += mark;
        writer.execute("REPLACE INTO notes VALUES (?, ?)", number, text);
      }
    });
  }

  // Closing the file drops this process's locks, which matters to no other here.
  std::set<std::string> deleted_marks_on_disk() const {
    std::set<std::string> marks;
    for (const std::string& name : {file.string(), file.string() + "-wal"}) {
      std::ifstream stream(name, std::ios::binary);
      const std::string bytes(std::istreambuf_iterator<char>(stream), {});
      for (std::size_t at = bytes.find("<0"); at != std::string::npos; at = bytes.find("<0", at + 1)) {
        const std::string mark = bytes.substr(at, 8);
        if (mark.find_first_not_of("0123456789", 1) == 7 && mark.back() == '>') marks.insert(mark);
      }
    }
    for (const auto& [number, text] : notes) marks.erase(text.substr(0, 8));
    return marks;
  }

  std::map<std::int64_t, std::string> stored_notes() const {
    Database reader = open();
    check_integrity(reader);
    std::map<std::int64_t, std::string> stored;
    for (Rows rows = reader.query("SELECT * FROM notes"); rows.next();)
      stored[rows.integer(0)] = rows.text(1);
    return stored;
  }

  ScratchHome home;
  std::filesystem::path file = home.project() / "notes.sqlite";
  Database database = open();
  RandomText random{7};
  int versions = 0;
  std::map<std::int64_t, std::string> notes;
};

TEST_F(Wipe, LeavesEveryRowAndNothingOfTheDeletedOnes) {
  Database other = open();
  churn(database, 4000);
  database.execute("PRAGMA wal_checkpoint(TRUNCATE)");
  ASSERT_THAT(deleted_marks_on_disk(), testing::Not(testing::IsEmpty())) << "secure_delete is enough by now";
  for (int round = 0; round < 6; ++round) {
    churn(round % 2 == 0 ? other : database, 700);
    ASSERT_TRUE(wipe());
    EXPECT_THAT(deleted_marks_on_disk(), testing::IsEmpty());
    EXPECT_TRUE(stored_notes() == notes);
  }
}

TEST_F(Wipe, NoCacheBringsThemBack) {
  Database other = open();
  churn(database, 1500);
  for (Database* reader : {&database, &other}) reader->execute("SELECT max(text) FROM notes");
  ASSERT_TRUE(wipe());
  // Writes every page, and moves no row.
  database.execute("UPDATE notes SET text = substr(text, 1, length(text) - 1) || '!'");
  other.execute("UPDATE notes SET text = substr(text, 1, length(text) - 1) || '>'");
  EXPECT_THAT(deleted_marks_on_disk(), testing::IsEmpty());
}

TEST_F(Wipe, CoversWhatAnotherProgramFreed) {
  database.execute("PRAGMA secure_delete = OFF");
  churn(database, 1000);
  database.execute("DELETE FROM notes");
  notes.clear();
  ASSERT_TRUE(wipe());
  EXPECT_THAT(deleted_marks_on_disk(), testing::IsEmpty());
  EXPECT_THAT(stored_notes(), testing::IsEmpty());
}

TEST_F(Wipe, TakesNoMapOfAnAutoVacuumedFileForATree) {
  database.execute("PRAGMA auto_vacuum = INCREMENTAL");
  database.execute("VACUUM");
  ASSERT_EQ(number_in(database.query("PRAGMA auto_vacuum")), 2);
  churn(database, 3000);
  ASSERT_TRUE(wipe());
  EXPECT_THAT(deleted_marks_on_disk(), testing::IsEmpty());
  EXPECT_TRUE(stored_notes() == notes);
}

TEST_F(Wipe, DoesNothingWhileTheLogIsBeingRead) {
  churn(database, 10);
  Database other = open();
  Rows reading = other.query("SELECT * FROM notes");
  ASSERT_TRUE(reading.next());
  database.execute("PRAGMA busy_timeout = 10");
  EXPECT_FALSE(wipe());
  EXPECT_EQ(number_in(database.query("SELECT count(*) FROM wipes")), 0);
}

TEST_F(Wipe, StopsAtADamagedPage) {
  churn(database, 500);
  ASSERT_TRUE(wipe());
  const std::int64_t root =
      number_in(database.query("SELECT rootpage FROM sqlite_master WHERE name = 'notes'"));
  const std::int64_t page_bytes = number_in(database.query("PRAGMA page_size"));
  // Its cells would seem to begin at the page's end, and all before that to be unused.
  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(((root - 1) * page_bytes) + 5)
      << "\x0F\xFF";
  EXPECT_THAT([&] { wipe(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("damaged")));
}

}  // namespace
}  // namespace automata
