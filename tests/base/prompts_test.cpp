#include "base/prompts.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/text.hpp"

namespace automata {
namespace {

// The first of a name would hide the others.
TEST(Prompts, EachHasItsOwnName) {
  std::set<std::string_view> names;
  for (const std::string_view line : split_lines(all_prompts())) {
    EXPECT_TRUE(!line.starts_with("=== ") || names.insert(line).second) << line;
  }
  EXPECT_FALSE(names.empty());
}

}  // namespace
}  // namespace automata
