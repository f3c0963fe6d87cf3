#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/calls/text_form.hpp"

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

}  // namespace automata
