#include "os/process/sandbox.hpp"

#include <gmock/gmock.h>

namespace automata {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(SeatbeltProfile, DeniesFirstAndLetsDeeperRulesWin) {
  using Access = PathRule::Access;
  const std::string profile = seatbelt_profile(
      {.rules = {{"/p", Access::write}, {"/u/.ssh", Access::hidden}, {"/p/agent.toml", Access::read}},
       .temporary = "/t"});
  std::size_t at = 0;
  for (const char* rule :
       {"(version 1)", "(deny file-write* network*", R"((allow file-write* (subpath "/p")))",
        R"((deny file-read-data (subpath "/u/.ssh")))", R"((deny file-write* (subpath "/u/.ssh")))",
        R"((deny file-write* (subpath "/p/agent.toml")))",
        R"((allow file-read-data file-write* (subpath "/t")))"}) {
    at = profile.find(rule, at);
    ASSERT_NE(at, std::string::npos) << rule << " is missing or out of order in\n" << profile;
  }
}

TEST(SeatbeltProfile, ListsOnlyTheClosedDirectoriesAboveTheProject) {
  using Access = PathRule::Access;
  const std::string profile =
      seatbelt_profile({.rules = {{"/Users", Access::hidden}, {"/Users/a/src/p", Access::write}},
                        .directory = "/Users/a/src/p"});
  const std::string after_closing =
      profile.substr(profile.find(R"((deny file-read-data (subpath "/Users")))"));
  for (const std::string directory : {"/Users", "/Users/a", "/Users/a/src"}) {
    EXPECT_THAT(after_closing, HasSubstr("(allow file-read-data (literal \"" + directory + "\"))"));
    EXPECT_THAT(profile, Not(HasSubstr("(allow file-read-data (subpath \"" + directory + "\"))")));
  }
}

TEST(SeatbeltProfile, LetsNoDirectoryAboveAReadOnlyFileBeRenamed) {
  const std::string profile =
      seatbelt_profile({.rules = {{"/p", PathRule::Access::write}, {"/p/data/big.bin"}}});
  EXPECT_THAT(profile.substr(profile.find(R"((deny file-write* (subpath "/p/data/big.bin")))")),
              HasSubstr(R"((deny file-write-unlink (literal "/p/data")))"));
}

TEST(SeatbeltProfile, LetsNoDotFileBeMadeInAWritableHome) {
  const std::string profile =
      seatbelt_profile({.rules = {{"/Users/a.b", PathRule::Access::write}}, .homes = {"/Users/a.b"}});
  EXPECT_THAT(profile.substr(profile.find(R"((allow file-write* (subpath "/Users/a.b")))")),
              HasSubstr(R"((deny file-write* (regex "^/Users/a\\.b/\\.[^/]+$")))"));
}

TEST(SandboxPolicy, TheDeepestRuleWinsAndThenTheLater) {
  using Access = PathRule::Access;
  const SandboxPolicy policy{
      .rules = {{"/h/p", Access::read}, {"/h/p", Access::write}, {"/h", Access::hidden}}};
  EXPECT_EQ(policy.access_at("/h/p/a"), Access::write);
  EXPECT_EQ(policy.access_at("/h/p2"), Access::hidden);
  EXPECT_EQ(policy.access_at("/usr"), Access::read);
}

TEST(SeatbeltProfile, OpensTheNetworkOnlyWhenAsked) {
  EXPECT_THAT(seatbelt_profile({}), Not(HasSubstr("(allow network")));
  EXPECT_THAT(seatbelt_profile({.network = true}), HasSubstr("(allow network* (remote ip)"));
}

TEST(SeatbeltProfile, QuotesPaths) {
  EXPECT_THAT(seatbelt_profile({.rules = {{R"(/a"b\c)"}}}), HasSubstr(R"((subpath "/a\"b\\c"))"));
}

}  // namespace
}  // namespace automata
