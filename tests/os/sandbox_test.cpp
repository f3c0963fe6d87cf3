#include "os/sandbox.hpp"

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
        R"((allow file-read* file-write* (subpath "/t")))"}) {
    at = profile.find(rule, at);
    ASSERT_NE(at, std::string::npos) << rule << " is missing or out of order in\n" << profile;
  }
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
