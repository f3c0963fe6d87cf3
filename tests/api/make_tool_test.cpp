#include "automata/make_tool.hpp"

#include <gmock/gmock.h>

#include <cstdint>

namespace automata {
namespace {

TEST(MakeTool, TakesTheSchemaFromTheParameters) {
  const Tool tool =
      make_tool("plot", "Plots.", {{"title", "Shown above"}, {"values"}, {"width"}, {"grid"}},
                [](const std::string&, const std::vector<double>&, int, std::optional<bool>) { return ""; });
  EXPECT_EQ(tool.name, "plot");
  EXPECT_EQ(tool.description, "Plots.");
  EXPECT_EQ(tool.parameters, Json::parse(R"({"type": "object", "properties": {
      "title": {"type": "string", "description": "Shown above"},
      "values": {"type": "array", "items": {"type": "number"}},
      "width": {"type": "integer"},
      "grid": {"type": "boolean"}}, "required": ["title", "values", "width"]})"));
}

TEST(MakeTool, PassesArgumentsByNameAndLeavesOutTheOptional) {
  const Tool tool =
      make_tool("repeat", "", {{"text"}, {"times"}}, [](const std::string& text, std::optional<int> times) {
        return text + std::to_string(times.value_or(-1));
      });
  EXPECT_EQ(tool.run({{"times", 3}, {"text", "猫"}}, {}).text, "猫3");
  EXPECT_EQ(tool.run({{"text", "a"}}, {}).text, "a-1");
  EXPECT_EQ(tool.run({{"text", "a"}, {"times", nullptr}}, {}).text, "a-1");
}

TEST(MakeTool, RefusesANumberThatTheParameterCannotHold) {
  const Tool tool = make_tool("sum", "", {{"bytes"}}, [](const std::vector<std::uint8_t>& bytes) {
    return std::to_string(bytes.at(0) + bytes.at(1));
  });
  EXPECT_EQ(tool.run(Json::parse(R"({"bytes": [255, 1]})"), {}).text, "256");
  for (const char* arguments : {R"({"bytes": [256, 1]})", R"({"bytes": [-1, 1]})"}) {
    EXPECT_THAT([&] { tool.run(Json::parse(arguments), {}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("out of range")));
  }
}

TEST(MakeTool, GivesTheContextAndTakesAWholeResult) {
  const Tool tool = make_tool("whose", "", [](const ToolContext& context) {
    return ToolResult{.text = context.call_id, .ok = false};
  });
  EXPECT_EQ(tool.parameters, Tool().parameters);
  const ToolResult result = tool.run(Json::object(), {.call_id = "seven"});
  EXPECT_EQ(result.text, "seven");
  EXPECT_FALSE(result.ok);
}

TEST(MakeTool, KeepsTheStateOfItsFunction) {
  const Tool tool = make_tool("next", "", [count = 0]() mutable { return std::to_string(++count); });
  tool.run(Json::object(), {});
  EXPECT_EQ(tool.run(Json::object(), {}).text, "2");
}

}  // namespace
}  // namespace automata
