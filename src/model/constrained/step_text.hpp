#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/calls/text_form.hpp"
#include "model/model.hpp"

// The form of a step under a grammar. Code stands in fenced blocks, as models have seen it most, and not in
// JSON:
//
//     Thought: The file needs one line.
//     Action: write_file hello.py
//     ```python
//     print("hello")
//     ```
namespace automata {

inline constexpr std::string_view kStepsForm = "steps";
inline constexpr std::string_view kThoughtLabel = "Thought: ";
inline constexpr std::string_view kActionLabel = "Action: ";
inline constexpr std::string_view kAnswerLabel = "Answer: ";

/// Where each argument of a tool stands in an action.
struct ActionLayout {
  std::optional<SchemaField> head;  ///< After the tool's name.
  std::vector<SchemaField> lines;   ///< "name: value", a line each.
  std::vector<SchemaField> blocks;  ///< Fenced; named on the line before if there are several.
};

ActionLayout layout_of(const ToolSpec& tool);

/// Without the label.
std::string write_action(const ToolCall& call, const std::vector<ToolSpec>& tools);
ToolCall read_action(std::string_view text, const std::vector<ToolSpec>& tools);

/// GBNF that admits only the steps that the request allows.
std::string step_grammar(const Request& request);

std::string choice_grammar(const std::vector<std::string>& choices);

/// The request with short finished tasks before its own messages: those that use only offered tools, or
/// failing those one of a made-up tool. Each text form writes them in its own way.
Request with_worked_examples(Request request);

/// Takes the whole characters and escapes from the front of `escaped`, which is the inside of a JSON string
/// that may still be growing, and returns what they stand for. Stops before the closing quote.
std::string take_json_text(std::string_view& escaped);

/// Turns the JSON of a call, as it is written, into what a user can read: the lines of its strings.
class DraftDecoder {
 public:
  std::string add(std::string_view piece);

 private:
  std::string pending_;
};

}  // namespace automata
