#include "agent/loop/arguments.hpp"

#include <gmock/gmock.h>

#include "base/json.hpp"

namespace automata {
namespace {

std::string fitted_text(std::string_view given, bool repair = true) {
  const ToolSpec tool{"tool", "", Json::parse(R"({"properties": {
      "path": {"type": "string"}, "ignore_case": {"type": "boolean"}, "mode": {"enum": ["a", "b"]},
      "edits": {"type": "array", "items": {"type": "object"}}}})")};
  return dump(fit_arguments(tool, Json::parse(given), repair).values);
}

TEST(FitArguments, ReadsJsonInStringsByTheSchema) {
  EXPECT_EQ(fitted_text(R"({"edits":"[{\"old\":\"x\"}]"})"), R"({"edits":[{"old":"x"}]})");
  EXPECT_EQ(fitted_text(R"({"edits":["{\"old\":\"x\"}"],"stray":1})"), R"({"edits":[{"old":"x"}]})");
  EXPECT_EQ(fitted_text(R"({"ignoreCase":"True"})"), R"({"ignore_case":true})");
  EXPECT_EQ(fitted_text(R"({"path":"[1]"})"), R"({"path":"[1]"})");
}

TEST(FitArguments, TakesAnotherNameOnlyIfItCanMeanNothingElse) {
  EXPECT_EQ(fitted_text(R"({"file_path":"a"})"), R"({"path":"a"})");
  EXPECT_EQ(fitted_text(R"({"old_path":"a","new_path":"b"})"), "{}");
  EXPECT_EQ(fitted_text(R"({"new_path":"b"})"), "{}");
  EXPECT_EQ(fitted_text(R"({"exclude_path":"a"})"), "{}");
}

TEST(FitArguments, RefusesWhatDoesNotFit) {
  EXPECT_THROW(fitted_text(R"({"mode":"c"})"), Error);
  EXPECT_THROW(fitted_text(R"({"path":["a"]})"), Error);
  EXPECT_THROW(fitted_text(R"({"ignore_case":"true"})", /*repair=*/false), Error);
}

std::string content_written(const std::string& path, std::string_view content, bool repair = true,
                            Tool::Kind kind = Tool::Kind::write) {
  const Json schema =
      Json::parse(R"({"properties": {"content": {"type": "string"}, "path": {"type": "string"}}})");
  const Json given = {{"content", Json::parse(content)}, {"file_path", path}};
  return text_at(fit_arguments({"tool", "", schema, false, kind}, given, repair).values, "content");
}

TEST(FitArguments, AValueForAJsonFileBecomesItsText) {
  EXPECT_EQ(content_written("a.json", R"({"z":"あ","a":[1]})"),
            "{\n  \"z\": \"あ\",\n  \"a\": [\n    1\n  ]\n}\n");
  EXPECT_EQ(content_written("b/A.GeoJSON", R"(["a"])"), "[\n  \"a\"\n]\n");
  EXPECT_EQ(content_written("a.ipynb", "[]"), "[]\n");
  EXPECT_EQ(content_written("a.json", R"("{ }")"), "{ }");
}

TEST(FitArguments, AValueAsContentIsOtherwiseRefused) {
  for (const char* path : {"a.txt", "a.jsonl", "json", "a.json/b", "a.", ""})
    EXPECT_THROW(content_written(path, "{}"), Error) << path;
  EXPECT_THROW(content_written("a.json", R"(["{", "\"a\": 1", "}"])"), Error);
  EXPECT_THROW(content_written("a.json", "{}", /*repair=*/false), Error);
  EXPECT_THROW(content_written("a.json", "{}", /*repair=*/true, Tool::Kind::other), Error);
}

}  // namespace
}  // namespace automata
