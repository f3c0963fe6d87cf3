#include "model/calls/json_repair.hpp"

#include <gmock/gmock.h>

#include "base/json.hpp"
#include "model/random_text.hpp"

namespace automata {
namespace {

Json random_object(RandomText& random, int depth = 0) {
  const auto text = [&] {
    return random.join(
        {"a", "あ", "\"", "\\", "\n", "\b", "}", "]", ",", "True", "</tool_call>", "```", "C:\\"});
  };
  Json object = Json::object();
  for (std::size_t left = random.below(4); left > 0; --left) {
    const Json nested = depth < 2 ? random_object(random, depth + 1) : Json();
    const Json choices = {text(), -12.5, true, nullptr, nested, Json::array({10, text(), nested})};
    const std::string key = text();
    object[key] = choices[random.below(choices.size())];
  }
  return object;
}

TEST(JsonRepair, NeverChangesValidJson) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomText random(seed);
    const Json value = random_object(random);
    const std::string text = value.dump(seed % 2 == 0 ? -1 : 1, ' ', /*ensure_ascii=*/seed % 3 == 0);
    const JsonReading reading = read_sloppy_json(text + " and more}");
    ASSERT_EQ(dump(reading.value.value_or(Json())), dump(value));
    ASSERT_EQ(reading.length, text.size()) << text;
  }
}

TEST(JsonRepair, NeverCompletesACutOffCall) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomText random(seed);
    const std::string text = dump(random_object(random));
    for (std::size_t size = 1; size < text.size(); ++size) {
      ASSERT_EQ(call_from_text("tool", text.substr(0, size)).fault, ToolCall::Fault::cut_off)
          << text.substr(0, size);
    }
  }
}

TEST(JsonRepair, MendsSlipsThatHaveOneMeaning) {
  const auto mended = [](std::string_view text) { return dump(call_from_text("tool", text).arguments); };
  EXPECT_EQ(mended(R"({"paths":["a","b"})"), R"({"paths":["a","b"]})");
  EXPECT_EQ(mended("{\"a\":\"v\\d\n\",}"), R"({"a":"v\\d\n"})");
  EXPECT_EQ(mended(R"({"a":True,"b":None})"), R"({"a":true,"b":null})");
  EXPECT_EQ(mended(R"("{\"a\":1}")"), R"({"a":1})");
}

TEST(JsonRepair, RefusesToGuess) {
  for (const char* text : {R"({"a":"\bv\d"})", R"({"a":"C:\new\dir"})", R"({"a":"say "<b>" now"})",
                           R"({"a":"say "`x`" now"})", R"({"a":1,</tool_call>)", R"({"a":b})"}) {
    EXPECT_FALSE(read_sloppy_json(text).value.has_value()) << text;
  }
}

}  // namespace
}  // namespace automata
