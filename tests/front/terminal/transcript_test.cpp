#include "front/terminal/output/transcript.hpp"

#include <gmock/gmock.h>

#include "front/terminal/output/status.hpp"
#include "texts.hpp"

namespace automata::terminal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Lines shown_for(Transcript& transcript, const std::vector<Event>& events) {
  Lines lines;
  for (const Event& event : events) append(lines, transcript.observe(event));
  return lines;
}

Lines shown_for(const std::vector<Event>& events, const TranscriptOptions& options = TranscriptOptions()) {
  Transcript transcript(options);
  return shown_for(transcript, events);
}

TEST(Transcript, DimsReasoningAndSetsTheAnswerApart) {
  const Lines lines = shown_for({event::Reasoning{"hm"}, event::Text{"**Yes**"}, event::ReplyFinished{}});
  EXPECT_THAT(texts(lines), ElementsAre("hm", "", "Yes"));
  EXPECT_EQ(lines[0].spans()[0].style, kDim);
}

TEST(Transcript, GivesAToolCallOneLine) {
  EXPECT_THAT(
      texts(shown_for({event::ToolStarted{"1", "read_file", "a.py"},
                       event::ToolFinished{.summary = "3 lines"}, event::ToolStarted{"2", "grep", "x\ny"},
                       event::ToolFinished{.ok = false, .summary = "Bad pattern."}})),
      ElementsAre("✓ read_file a.py · 3 lines", "✗ grep x… · Bad pattern."));
}

TEST(Transcript, ColoursADiffAndCutsALongOne) {
  std::string diff = "@@ -1 +1,50 @@\n-old\n";
  for (int line = 0; line < 50; ++line) diff += "+new\n";
  const Lines lines = shown_for({event::ToolFinished{.name = "edit_file", .diff = diff}});
  EXPECT_EQ(lines[2].spans().back().style, kRed);
  EXPECT_EQ(lines[3].spans().back().style, kGreen);
  EXPECT_EQ(lines.back().text(), "    … 12 more lines");
}

TEST(Transcript, BoundsACommandsOutput) {
  Transcript transcript{TranscriptOptions()};
  std::string output;
  for (int line = 1; line <= 1000; ++line) output += std::to_string(line) + "\n";
  const Lines first =
      shown_for(transcript, {event::ToolStarted{"1", "run_command", "seq"}, event::ToolOutput{"1", output}});
  EXPECT_EQ(first.size(), 9U);
  EXPECT_EQ(transcript.unfinished().back().text(), "    1000");
  const Lines last = transcript.observe(event::ToolFinished{.summary = "exit 0"});
  EXPECT_EQ(last.front().text(), "    … 984 more lines");
  EXPECT_EQ(last.back().text(), "  ✓ exit 0");
}

TEST(OutputTail, KeepsOnlyTheLastStateOfAProgressBar) {
  OutputTail output(5, 5);
  EXPECT_THAT(output.feed("10%\r20%\r"), IsEmpty());
  EXPECT_THAT(texts(output.tail()), ElementsAre("    20%"));
  EXPECT_THAT(texts(output.feed("\x1b[32m100%\x1b[0m\r\n\x1b]0;x\a\n")),
              ElementsAre("    100%", "    ␛]0;x␇"));
}

TEST(Transcript, ShowsADraftOnlyWhileItIsWritten) {
  Transcript transcript{TranscriptOptions()};
  EXPECT_THAT(transcript.observe(event::CallDraft{"write_file", "1\n2\n3\n4\n5\n6"}), IsEmpty());
  EXPECT_EQ(transcript.unfinished().back().text(), "    6");
  EXPECT_THAT(transcript.observe(event::ReplyFinished{}), IsEmpty());
  EXPECT_THAT(transcript.unfinished(), IsEmpty());
}

TEST(Transcript, DropsTheUnfinishedLineOfADiscardedReply) {
  EXPECT_THAT(
      texts(shown_for({event::Text{"half"}, event::ReplyDiscarded{"cut off"}, event::ReplyFinished{}})),
      ElementsAre("Reply discarded, asking again: cut off"));
}

TEST(Transcript, CanLeaveTheReplyToTheCaller) {
  EXPECT_THAT(
      shown_for({event::Text{"answer\n"}, event::TurnFinished{}}, {.words = Words(), .show_reply = false}),
      IsEmpty());
}

TEST(Transcript, ShowsThePlanAsAChecklist) {
  EXPECT_THAT(
      texts(shown_for({event::Plan{{{"a", PlanItem::State::done}, {"b", PlanItem::State::active}, {"c"}}}})),
      ElementsAre("  [x] a", "  [>] b", "  [ ] c"));
}

TEST(Transcript, SumsUpATurnInEitherLanguage) {
  const std::vector<Event> events{event::ReplyFinished{{900, 0, 100, 12.34}, 4000},
                                  event::TurnFinished{{.status = Outcome::Status::limited,
                                                       .reason = "Raise max_steps.",
                                                       .changes = {{"a.py", FileChange::Kind::created}},
                                                       .failed_command = "pytest"}}};
  EXPECT_THAT(texts(shown_for(events)),
              ElementsAre("12.3 tokens/s · context 1000/4000 (25%) · created a.py",
                          "The last command failed: pytest", "stopped: Raise max_steps."));
  EXPECT_THAT(shown_for(events, {Words("ja")}).front().text(), HasSubstr("12.3 トークン/秒"));
}

TEST(StatusLine, ShowsPrefillAndTheTimeOfTheWholeTurn) {
  Status status{Words()};
  status.observe(event::RequestStarted{}, Seconds(10));
  status.observe(event::Prefill{250, 1000}, Seconds(20));
  EXPECT_THAT(status.lines(Seconds(75), 80).front().text(), HasSubstr("25% (250/1000) · 1m 05s"));
  status.observe(event::TurnFinished{}, Seconds(80));
  EXPECT_THAT(status.lines(Seconds(80), 80), IsEmpty());
}

TEST(StatusLine, MeasuresAResumedDownloadFromWhereItResumed) {
  Status status{Words()};
  status.observe(event::Preparing{event::Preparing::Stage::downloading, "m", 400'000'000, 2'000'000'000},
                 Seconds(0));
  EXPECT_EQ(status.take_milestone()->text(), "Downloading m…");
  status.observe(event::Preparing{event::Preparing::Stage::downloading, "m", 500'000'000, 2'000'000'000},
                 Seconds(10));
  EXPECT_FALSE(status.take_milestone());
  EXPECT_THAT(status.lines(Seconds(10), 80).back().text(), HasSubstr("25% 500.0 MB / 2.00 GB · 10.0 MB/s"));
}

}  // namespace
}  // namespace automata::terminal
