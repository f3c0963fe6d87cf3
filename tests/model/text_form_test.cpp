#include "model/calls/text_form.hpp"

#include <gtest/gtest.h>

#include "automata/make_tool.hpp"

namespace automata {
namespace {

// With both headers in one unit, a type of ours that bears a public type's name does not compile.
TEST(TextForm, ListsAToolThatALibraryUserHasMade) {
  const Tool tool = make_tool("greet", "Greets.", {{"name"}, {"times"}},
                              [](const std::string& name, std::optional<int> /*times*/) { return name; });
  EXPECT_EQ(list_tools({{tool.name, tool.description, tool.parameters}}),
            "- greet(name, times?: integer): Greets.");
}

}  // namespace
}  // namespace automata
