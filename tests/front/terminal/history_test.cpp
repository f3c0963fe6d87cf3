#include "front/terminal/input/editor.hpp"

#include <gmock/gmock.h>

#include "os/files.hpp"

namespace automata::terminal {
namespace {

using testing::ElementsAre;

class TypedHistory : public testing::Test {
 protected:
  TemporaryDirectory directory_;
  fs::path file_ = directory_.path() / "history";
};

TEST_F(TypedHistory, LastsAndIsPrivate) {
  for (const char* message : {"一つ目\n二行目", "again", "again"}) add_to_history(file_, message);
  EXPECT_THAT(load_history(file_), ElementsAre("一つ目\n二行目", "again"));
  EXPECT_EQ(fs::status(file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(TypedHistory, SkipsDamagedLines) {
  replace_file(file_, "{\"text\":\"kept\"}\nnonsense\n[1]\n{\"text\":\"cut");
  add_to_history(file_, "new");
  EXPECT_THAT(load_history(file_), ElementsAre("kept", "new"));
}

TEST_F(TypedHistory, DropsTheOldestPastItsCount) {
  std::string content;
  for (std::size_t at = 0; at < kMaxHistoryEntries; ++at)
    content += "{\"text\":\"" + std::to_string(at) + "\"}\n";
  replace_file(file_, content);
  add_to_history(file_, "new");
  EXPECT_EQ(load_history(file_).size(), kMaxHistoryEntries);
  EXPECT_EQ(load_history(file_).front(), "1");
}

TEST_F(TypedHistory, StaysWithinItsSize) {
  for (char letter = 'a'; letter <= 'l'; ++letter) add_to_history(file_, std::string(60'000, letter));
  add_to_history(file_, std::string(kMaxHistoryBytes, 'z'));
  EXPECT_LE(fs::file_size(file_), kMaxHistoryBytes);
  EXPECT_EQ(load_history(file_).back().front(), 'l');
}

}  // namespace
}  // namespace automata::terminal
