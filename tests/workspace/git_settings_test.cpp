#include "workspace/git_settings.hpp"

#include <gmock/gmock.h>

#include "os/files.hpp"
#include "os/process/process.hpp"
#include "workspace/protection.hpp"

namespace automata {
namespace {

std::string as_git_lists_it(std::string_view text) {
  const TemporaryDirectory directory;
  replace_file(directory.path() / "config", text);
  const Captured listed =
      capture({*find_program("git"), "config", "--list", "--file", directory.path() / "config"});
  EXPECT_TRUE(listed.result.succeeded()) << listed.output;
  return listed.output;
}

TEST(GitSettings, MeanTheSameToGitWhenRewritten) {
  if (!find_program("git")) GTEST_SKIP() << "git is not installed";
  constexpr std::string_view kText =
      "\xEF\xBB\xBF; a comment\r\n[User]\r\n\tName = A  \"B # \\\"C\\\" \" # not this\r\n"
      "[alias] lg = log \\\n --format=%h\\t%s\\n\n[diff \"a \\\"b\\\\\"]\nempty =\n[color.UI]\nx=1";
  EXPECT_EQ(as_git_lists_it(format_git_settings(parse_git_settings(kText))), as_git_lists_it(kText));
}

TEST(GitSettings, AConfigIsNotPlainIfAnyOfItIsNotUnderstood) {
  EXPECT_TRUE(is_plain_git_config("[core]\n\tbare = false\n[remote \"origin\"]\n\turl = ../a\n"));
  for (const char* text :
       {"[core] fsmonitor = x\n", "[core\nbare = true\n", "[user]\nname = \"a\n", "bare = true"})
    EXPECT_FALSE(is_plain_git_config(text)) << text;
}

TEST(GitSettings, AMirrorIsSharedUnlessItHasALogin) {
  EXPECT_TRUE(is_shareable({"url.insteadof", "https://mirror.example.com/", "https://example.com/"}));
  EXPECT_FALSE(is_shareable({"url.insteadof", "https://abc@example.com/", "https://example.com/"}));
  EXPECT_FALSE(is_shareable({"http.proxy", {}, "http://me:abc@proxy.example.com"}));
}

}  // namespace
}  // namespace automata
