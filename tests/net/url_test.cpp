#include "net/url.hpp"

#include <gtest/gtest.h>

namespace automata {
namespace {

TEST(UrlPath, IsReadNoFurtherThanItsEnd) {
  const std::string_view text = "a b/c%20";
  EXPECT_EQ(encode_url_path(text.substr(0, 5)), "a%20b/c");
  EXPECT_EQ(encode_url_path(text.substr(0, 0)), "");
  EXPECT_EQ(decode_url_path(text.substr(0, 0)), "");
}

}  // namespace
}  // namespace automata
