#include "front/terminal/input/editor.hpp"

#include <gmock/gmock.h>

#include "base/unicode.hpp"
#include "front/terminal/output/layout.hpp"
#include "texts.hpp"

namespace automata::terminal {
namespace {

using testing::ElementsAre;

// The text, with | at the caret.
std::string after_typing(std::string_view bytes, Editor editor = Editor(), int columns = 80) {
  for (const Key& key : KeyDecoder().feed(bytes)) editor.press(key, columns);
  return std::string(editor.text()).insert(editor.caret(), "|");
}

TEST(Editor, ErasesWholeGraphemes) {
  EXPECT_EQ(after_typing("確認①する\x7f\x7f\x7f"), "確認|");
  EXPECT_EQ(after_typing("a👨‍👩‍👧e\u0301\x7f\x7f"), "a|");
  EXPECT_EQ(after_typing("🇯🇵🇫🇷\x01\033[3~"), "|🇫🇷");
}

TEST(Editor, MovesByWords) {
  EXPECT_EQ(after_typing("fix my_file.cpp\033b\033b"), "fix |my_file.cpp");
  EXPECT_EQ(after_typing("fix it now\x01\033f\033f"), "fix it| now");
  EXPECT_EQ(after_typing("テストを実行\033b\033b"), "テスト|を実行");
}

TEST(Editor, KillsAndYanks) {
  EXPECT_EQ(after_typing("cat a/b.txt\x17"), "cat |");
  EXPECT_EQ(after_typing("one two three\x17\x17\x01\x19"), "two three|one ");
  EXPECT_EQ(after_typing("one\ntwo\x15"), "one\n|");
  EXPECT_EQ(after_typing("one\ntwo\033[A\x0b"), "one|two");
  EXPECT_EQ(after_typing("a本日\x14"), "a日本|");
}

TEST(Editor, TakesATrailingBackslashAsANewLine) {
  Editor editor;
  editor.replace("one\\");
  EXPECT_EQ(editor.press({Key::Kind::enter}, 80), Editor::Result::edited);
  EXPECT_EQ(editor.text(), "one\n");
  EXPECT_EQ(editor.press({Key::Kind::enter}, 80), Editor::Result::submitted);
}

TEST(Editor, MovesByRowsOfTheScreen) {
  EXPECT_EQ(after_typing("abcdefghij\033[A", Editor(), 8), "abcd|efghij");
  EXPECT_EQ(after_typing("日本語\nabc\033[A"), "日|本語\nabc");
}

TEST(Editor, BrowsesHistoryAndKeepsTheDraft) {
  const Editor editor({}, {"old", "two\nlines"});
  EXPECT_EQ(after_typing("draft\033[A", editor), "two\nlines|");
  EXPECT_EQ(after_typing("draft\033[A\033[A\033[A", editor), "old|");
  EXPECT_EQ(after_typing("draft\033[A\033[A\033[B\033[B\033[B", editor), "draft|");
}

TEST(Editor, RefusesToGrowPastTheLimit) {
  Editor editor;
  editor.replace(std::string(kMaxInputBytes, 'x'));
  EXPECT_EQ(editor.press({Key::Kind::text, "y"}, 80), Editor::Result::too_long);
  EXPECT_EQ(editor.text().size(), kMaxInputBytes);
}

TEST(Layout, MovesAWideCharacterAtTheMarginToTheNextRow) {
  const std::string text = "abc確認①する";
  const Frame frame = Layout(text, 8, Ruler{2}).frame(Line("> "), text.find("認"), 10);
  EXPECT_THAT(texts(frame.rows), ElementsAre("> abc確", "  認①す", "  る"));
  EXPECT_EQ(frame.cursor_row, 1);
  EXPECT_EQ(frame.cursor_column, 2);
}

TEST(Layout, GivesTheCaretARowAfterAFullOne) {
  const Frame frame = Layout("確認", 6, {}).frame(Line("> "), 6, 10);
  EXPECT_THAT(texts(frame.rows), ElementsAre("> 確認", "  "));
  EXPECT_EQ(frame.cursor_row, 1);
}

TEST(Layout, ShowsTheRowsRoundTheCaretOfATallText) {
  const Frame frame = Layout("a\nb\nc\nd\ne\nf", 80, {}).frame(Line("> "), 6, 3);
  EXPECT_THAT(texts(frame.rows), ElementsAre(": c", "  d", ": e"));
  EXPECT_EQ(frame.cursor_row, 1);
}

TEST(Layout, StaysOnTheScreenWhateverIsTyped) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Ruler ruler{static_cast<int>(1 + seed % 2)};
    Editor editor(ruler, {"確認①する"});
    const std::string bytes =
        random_text({"a",      " ",      "確",     "①",       "🇯",
                     "\u200d", "\u0301", "👩",     "\n",      "\x7f",
                     "\x14",   "\x17",   "\x19",   "\x0b",    "\033b",
                     "\033[A", "\033[B", "\033[D", "\033[3~", "\033[200~\t\033\033[201~"},
                    40, random);
    for (const Key& key : KeyDecoder().feed(bytes)) {
      const int columns = static_cast<int>(1 + random() % 9);
      editor.press(key, columns);
      ASSERT_TRUE(is_utf8(editor.text().substr(0, editor.caret()))) << "seed " << seed;
      const Frame frame = Layout(editor.text(), columns, ruler).frame(Line("> "), editor.caret(), 3);
      ASSERT_LE(frame.rows.size(), 3U);
      ASSERT_LT(static_cast<std::size_t>(frame.cursor_row), frame.rows.size());
      ASSERT_LT(frame.cursor_column, columns);
      for (const Line& row : frame.rows) ASSERT_LE(ruler.width(row.text()), columns) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace automata::terminal
