#include "front/terminal/output/markdown.hpp"

#include <gmock/gmock.h>

#include "texts.hpp"

namespace automata::terminal {
namespace {

using testing::ElementsAre;

// Bold as <b:…>, italic as <i:…> and code as <c:…>.
std::string tagged(std::string_view markdown) {
  const Line line = render_emphasis(markdown);
  std::string result;
  for (const auto& [text, style] : line.spans()) {
    const std::string tag = std::string(style.bold ? "b" : "") + (style.italic ? "i" : "") +
                            (style.colour == Style::Colour::cyan ? "c" : "");
    if (tag.empty()) {
      result += text;
    } else {
      result.append("<").append(tag).append(":").append(text).append(">");
    }
  }
  return result;
}

Lines rendered(const std::vector<std::string_view>& chunks, MarkdownStream stream = MarkdownStream()) {
  Lines lines;
  for (const std::string_view chunk : chunks) append(lines, stream.feed(chunk));
  append(lines, stream.finish());
  return lines;
}

TEST(Emphasis, RendersBoldItalicAndCode) {
  EXPECT_EQ(tagged("**a** *b* _c_ `*d*` ***e***"), "<b:a> <i:b> <i:c> <c:*d*> <bi:e>");
  EXPECT_EQ(tagged("**run `make` *now***"), "<b:run ><bc:make><b: ><bi:now>");
  EXPECT_EQ(tagged("``a`b`` \\*c\\*"), "<c:a`b> *c*");
}

TEST(Emphasis, WorksNextToJapanesePunctuation) {
  EXPECT_EQ(tagged("次は**「保存」**を押します"), "次は<b:「保存」>を押します");
  EXPECT_EQ(tagged("**注意：**これと**`a.py`**です"), "<b:注意：>これと<bc:a.py>です");
  EXPECT_EQ(tagged("あ**太と*斜*だ**よ"), "あ<b:太と><bi:斜><b:だ>よ");
}

TEST(Emphasis, LeavesProgrammersMarksAlone) {
  for (const char* text :
       {"snake_case_name", "2 * 3 * 4", "2*3*4", "2**8 or 2**16", "__init__.py", "*args, **kwargs",
        "src/*.cpp and tests/*.cpp", "*.py or *.js", "**open", "a ` b", "C:\\temp"}) {
    EXPECT_EQ(tagged(text), text);
  }
}

TEST(Markdown, RendersBlocks) {
  const Lines lines = rendered({"\n# Title\n\n- one\n  * two\n1. three\n> said\n#include <x>\n\n"});
  EXPECT_THAT(texts(lines),
              ElementsAre("Title", "", "• one", "  • two", "1. three", "│ said", "#include <x>"));
  EXPECT_TRUE(lines[0].spans()[0].style.bold);
  EXPECT_EQ(lines[3].hang(), "    ");
}

TEST(Markdown, LeavesFencedCodeAsItIs) {
  EXPECT_THAT(texts(rendered({"````md\n# **a**\n```\n- b\n````\n- c"})),
              ElementsAre("````md", "# **a**", "```", "- b", "````", "• c"));
}

TEST(Markdown, ShowsTheUnfinishedLine) {
  MarkdownStream stream;
  EXPECT_THAT(texts(stream.feed("done\n- **half** a li")), ElementsAre("done"));
  EXPECT_THAT(texts(stream.unfinished()), ElementsAre("• half a li"));
}

TEST(Markdown, CanStayAsItCame) {
  EXPECT_THAT(texts(rendered({"# A\r\n- **b**\t"}, MarkdownStream({}, Style{}))),
              ElementsAre("# A", "- **b**\t"));
}

TEST(Markdown, EndsTheSameForAnySplit) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const std::string text = random_text({"a", " ", "保存", "「", "」", "*", "**", "_", "`", "```", "\n",
                                          "\r\n", "# ", "- ", "> ", "1. ", "\\", "\x1b"},
                                         60, random);
    ASSERT_EQ(rendered(random_chunks(text, random)), rendered({text})) << "seed " << seed;
  }
}

}  // namespace
}  // namespace automata::terminal
