// The input is the arguments of a call, as a model writes them.

#include "model/calls/json_repair.hpp"

#include "base/json.hpp"
#include "fuzz/calls.hpp"
#include "model/constrained/step_text.hpp"

namespace automata::fuzz {
namespace {

void compare_with_library(std::string_view input) {
  const auto [ours, passed_limit] = parse_json_within_limits(input);
  if (!passed_limit.empty()) return;
  const Json theirs = Json::parse(input, nullptr, /*allow_exceptions=*/false);
  require(ours ? dump(*ours) == dump(theirs) : theirs.is_discarded(), "we read JSON as the library does");
}

void check_reading(const JsonReading& reading, std::string_view input) {
  require(reading.length <= input.size(), "a reading ends within the text");
  require(!reading.value || !reading.unfinished, "what is unfinished has no value");
  require(!reading.value || parse_json(dump(*reading.value)), "a value is within the limits of JSON");
}

void check_valid_object(const Json& object, std::string_view input) {
  const std::string text = dump(object);
  require(dump(call_from_text("tool", input).arguments) == text, "valid arguments are taken as they are");
  const JsonReading reading = read_sloppy_json(text + " and more}");
  require(reading.value && dump(*reading.value) == text && reading.length == text.size(),
          "repair leaves valid JSON unchanged");
  const std::string beginning = text.substr(0, 1 + (input.size() * 7 % (text.size() - 1)));
  require(call_from_text("tool", beginning).fault == ToolCall::Fault::cut_off,
          "half a call is never completed");
}

std::string draft_from(const Pieces& pieces) {
  DraftDecoder decoder;
  std::string draft;
  for (const std::string& piece : pieces) draft += decoder.add(piece);
  return draft;
}

}  // namespace

void json_repair(std::string_view input) {
  compare_with_library(input);
  if (!is_utf8(input)) return;  // A model's text has come out of JSON.
  check_reading(read_sloppy_json(input), input);
  check_reading(read_gemma_arguments(input), input);

  const ToolCall call = call_from_text("tool", input);
  checked_call(call);
  require(call.fault == ToolCall::Fault::none || call.arguments.empty(), "a broken call has no arguments");
  if (const auto valid = parse_json(input); valid && valid->is_object()) check_valid_object(*valid, input);

  const std::string draft = draft_from({std::string(input)});
  require(is_utf8(draft), "a draft is UTF-8");
  require(draft_from(cut_anywhere(input)) == draft, "any cut gives the same draft");
}

}  // namespace automata::fuzz
