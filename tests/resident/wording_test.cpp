#include <gmock/gmock.h>

#include <random>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/desktop.hpp"
#include "resident/checklist.hpp"
#include "resident/moments.hpp"
#include "resident/near_repeat.hpp"
#include "resident/post_formats.hpp"
#include "resident/promises.hpp"

namespace automata::resident {
namespace {

using Reports = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// The first was sent at 10:00, and the second is tried at 10:30.
bool is_repeat(std::string_view earlier, std::string_view text) {
  std::vector<Notification> sent;
  for (const std::string_view one : split(earlier, '|'))
    sent.push_back({.text = std::string(one), .time = at("2027-01-20 10:00")});
  return !repeated_by(text, sent, at("2027-01-20 10:30"), Zone("Asia/Tokyo")).empty();
}

TEST(NearRepeats, RewordingIsNoNews) {
  const Reports cases = {
      {"The disk is 91% full.", "the disk is 91% full!!"},
      {"The disk is 91% full.", "Heads up: your disk is almost full, at 91%."},
      {"The disk is 91% full.", "Disk usage is still at 91%. Please free up some space."},
      {"As of 10:00 the disk is 91% full.", "As of 10:29 the disk is 91% full."},
      {"You have 3 unread emails from Alice.", "Reminder: three emails from Alice are still unread."},
      {"The invoice from Acme is due tomorrow.", "Just a reminder that Acme's invoice is due tomorrow!"},
      {"The invoice from Acme is due tomorrow.", "Don't forget: the Acme invoice is due tomorrow."},
      {"The meeting starts in 2 hours.", "The meeting starts in 90 minutes."},
      {"The backup failed last night.", "Last night's backup has failed."},
      {"The disk is 91% full.|The backup failed.", "1. The backup failed\n2. The disk is 91% full"},
      {"The disk is 91% full and the backup failed.", "The backup failed."},
      {"ディスクの使用率が91%です。", "ご主人様、ディスク使用率が９１％になっています。ご確認ください。"},
      {"明日は歯医者の予約があります。", "明日、歯医者の予約が入っております。お忘れなく！"},
      {"田中さんからメールが届いています。", "田中さんからのメールが来ていますよ。"},
      {"請求書の支払い期限は明日です。", "明日が請求書の支払期限ですので、ご注意ください。"},
      {"10時0分現在、バックアップが失敗しています。", "10時30分現在、バックアップに失敗しました。"},
      {"おくすりですよ", "おくすりですよ！"},
      {"電池が少なくなっています。", "電池が減っています。"},
      {"サーバーが停止しています。", "サーバーは停止中です。"},
      {"未読メールが3件あります。", "未読のメールが三件たまっています。"},
      {"The dentist is at 3 PM today.", "Today at 15:00 you have the dentist."},
  };
  for (const auto& [earlier, text] : cases) EXPECT_TRUE(is_repeat(earlier, text)) << text;
}

TEST(NearRepeats, AChangedFactIsNews) {
  const Reports cases = {
      {"The disk is 91% full.", "The disk is 97% full."},
      {"The meeting is at 15:00.", "The meeting is at 16:00."},
      {"The build takes 5 minutes.", "The build takes 8 minutes."},
      {"There is a new email from Alice.", "There is a new email from Bob."},
      {"Alice sent you an email about the budget.", "Bob emailed you about the budget."},
      {"server alpha is down", "server beta is down"},
      {"The build of main failed.", "The build of main passed."},
      {"The server is not responding.", "The server is responding again."},
      {"The invoice is due tomorrow.", "The invoice is due today."},
      {"Tests passed: 3, tests failed: 5", "Tests passed: 5, tests failed: 3"},
      {"The disk is 91% full.", "The disk is 91% full and the printer is jammed."},
      {"notes.txt was changed.", "plan.txt has been changed too."},
      {"Please buy milk.", "Please buy eggs."},
      {"ディスクの使用率が91%です。", "ディスクの使用率が97%です。"},
      {"未読メールが三件あります。", "未読メールが五件あります。"},
      {"田中さんからメールが届いています。", "佐藤さんからメールが届いています。"},
      {"さくらさんから連絡がありました。", "ゆみさんから連絡がありました。"},
      {"明日は歯医者の予約があります。", "明日は美容院の予約があります。"},
      {"会議は月曜日です。", "会議は火曜日です。"},
      {"バックアップに失敗しました。", "バックアップに成功しました。"},
      {"サーバーが応答しません。", "サーバーが応答しています。"},
      {"りんごを買う日です。", "みかんを買う日です。"},
      {"おくすりですよ", "おふろですよ"},
      {"荷物が発送されました。", "荷物が届きました。"},
      {"The server is down.", "The server is on fire."},
      {"Server B is down.", "Server A is down."},
      {"It is 5 degrees outside.", "It is -5 degrees outside."},
      {"The meeting is at 3 PM.", "The meeting is at 3 AM."},
  };
  for (const auto& [earlier, text] : cases) EXPECT_FALSE(is_repeat(earlier, text)) << text;
}

TEST(NearRepeats, AnyTextRepeatsItselfAndANewNumberNeverDoes) {
  const auto pieces = split(
      "disk|Alice|is|not|please|3|1.5|:|.|?|\n| | |。|メール|田中|さん|を|ません|十|10:29|é|😀|and", '|');
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    std::string text = "disk ";
    for (auto count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    ASSERT_TRUE(is_repeat(text, text)) << text;
    ASSERT_FALSE(is_repeat(text, text + " 777")) << text;
  }
}

TEST(NearRepeats, AnAllClearIsNoReport) {
  const auto is_clear = [](std::string_view text) {
    return is_all_clear(text, at("2027-01-20 10:30"), Zone("UTC"));
  };
  for (const auto* text :
       {"**HEARTBEAT_OK**", "OK", "Nothing to report.", "All clear, no issues found.",
        "Everything looks fine!", "特にありません。", "異常なし", "ご主人様、問題はございません。"})
    EXPECT_TRUE(is_clear(text)) << text;
  for (const auto* text :
       {"The backup is not OK.", "There is a new issue.", "No milk is left.", "問題があります。"})
    EXPECT_FALSE(is_clear(text)) << text;
}

TEST(Promises, OneWithNoJobIsEmpty) {
  const Zone zone("Asia/Tokyo");
  const Moment now = at("2027-01-20 10:00");
  const std::vector<Job> others = {{.due = at("2027-01-25 17:00")}};
  const std::vector<Job> fitting = {{.due = at("2027-01-21 08:00")}, {.due = at("2027-01-20 10:09")}};
  for (const auto* reply : {"明日8時にお知らせします。", "かしこまりました！１０分後にお声がけしますね。",
                            "Sure. I’ll remind you at 8am.", "I've set a reminder to stretch in ten minutes.",
                            "Reminder #2 set for Thu 08:00: Take out the bins.",
                            "リマインダー #2 を 木 08:00 に設定しました: ゴミ出し"}) {
    EXPECT_TRUE(makes_empty_promise(reply, others, zone, now)) << reply;
    EXPECT_FALSE(makes_empty_promise(reply, fitting, zone, now)) << reply;
  }
  for (const auto* reply :
       {"結果をお知らせします。", "明日8時にお知らせしましょうか？", "I'll remind you if you like.",
        "Shall I remind you at 8?", "I'll let you know what I find.", "The meeting is at 8am.",
        "No reminder is set."})
    EXPECT_FALSE(makes_empty_promise(reply, {}, zone, now)) << reply;
}

TEST(Checklist, HeadingsAndMarksAreNothingToLookAt) {
  for (const auto* text :
       {"", "# Checklist\n\n## Morning\n", "＃　朝\n　\n・\n", "# A\n- [ ]\n- [x] done\n1.\n---\n",
        "Title\n=====\n", "<!-- Such as:\n- the mail -->\n", "---\ntitle: Mine\n---\n# A\n",
        "```markdown\n# A\n```\n"})
    EXPECT_EQ(open_part_of_checklist(text), "") << text;
  EXPECT_EQ(open_part_of_checklist("# Daily\n\n- [X] rent\n- [ ] ゴミ出し <!-- x -->\n"),
            "# Daily\n- [ ] ゴミ出し");
  EXPECT_EQ(open_part_of_checklist("---\n- the mail\n---\n"), "- the mail");
}

TEST(PostFormats, DiscordMentionsNobodyAndTakes2000Characters) {
  const Post post =
      webhook_post("https://discord.com/api/webhooks/1/secret?thread_id=2",
                   {.text = "@everyone " + replace_all(std::string(3000, 'x'), "x", "あ"), .title = "Hi"});
  EXPECT_EQ(post.url, "https://discord.com/api/webhooks/1/secret?thread_id=2&wait=true");
  EXPECT_EQ(post.body.at("allowed_mentions").dump(), R"({"parse":[]})");
  const std::string content = post.body.at("content");
  EXPECT_EQ(count_characters(content), 2000U);
  EXPECT_TRUE(content.starts_with("Hi\n@everyone あ") && content.ends_with("あ…"));
}

TEST(PostFormats, SlackGetsNoMarkup) {
  const Post post = webhook_post("https://hooks.slack.com/services/a", {.text = "<!channel> & <@U1> @here"});
  EXPECT_EQ(post.body.at("text"), "&lt;!channel&gt; &amp; &lt;@\u200BU1&gt; @\u200Bhere");
}

TEST(PostFormats, ALikeNameIsNeitherOfThem) {
  for (const auto* url : {"https://notdiscord.com/hook", "https://a.test/?to=hooks.slack.com",
                          "https://a.test/api/webhooks/mine/x"})
    EXPECT_EQ(webhook_post(url, {.text = "<b>"}).body.value("message", ""), "<b>") << url;
}

TEST(PostFormats, NtfyStaysAMessageWhateverItsLength) {
  const Post post =
      ntfy_post("https://a.test/ntfy/topic/?auth=x",
                {.text = std::string(9000, '"'), .title = std::string(900, '"'), .level = "urgent"});
  EXPECT_EQ(post.url, "https://a.test/ntfy/?auth=x");
  EXPECT_EQ(post.body.at("topic"), "topic");
  EXPECT_EQ(post.body.at("priority"), 5);
  EXPECT_LT(post.body.at("message").get<std::string>().size(), 4096U);
  EXPECT_LT(post.body.dump().size(), 8192U);
}

TEST(PostFormats, OnAMacTheTextIsNoPartOfTheScript) {
  const std::vector<std::string> arguments = osascript_arguments({"-e", "\" & quit & \""});
  EXPECT_THAT(std::vector(arguments.end() - 3, arguments.end()),
              testing::ElementsAre("--", "-e", "\" & quit & \""));
  EXPECT_THAT(std::vector(arguments.begin(), arguments.end() - 3),
              testing::Each(testing::Not(testing::HasSubstr("quit"))));
}

}  // namespace
}  // namespace automata::resident
