#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace automata {

/// A way of writing calls as text, for a model that has none of its own.
struct TextForm {
  std::string name;
  std::string instructions;                          ///< Added to the system prompt.
  std::function<std::string(const Message&)> write;  ///< For a reply that was not written in this form.
};

/// The request without tools, calls or tool messages, all of which become text.
Request as_plain_text(const Request& request, const TextForm& form);

struct SchemaField {
  std::string name;
  std::string type;
  bool required = false;
  Json schema;

  std::string marked_name() const { return required ? name : name + "?"; }
};

std::vector<SchemaField> parameters_of(const Json& schema);

/// A line a tool: "- name(a, b?: integer): description".
std::string list_tools(const std::vector<ToolSpec>& tools);

// The modes that are built on a text form. Each expects a request with tools.

/// Calls are fenced blocks, which the model is only asked to write.
Model in_prompt_mode(Model inner, bool other_syntaxes);

/// Only the prompt of that mode.
Model on_fenced_prompt(Model inner);

/// Each reply is a thought and then an action or the answer, held to that by a grammar.
Model in_grammar_mode(Model inner);

/// The same step as JSON, for servers that take only a schema.
Model in_schema_mode(Model inner);

// One step as in the last two modes, on the prompt of another mode. Its call enters the history in that
// mode's own form.
Model held_by_grammar(Model inner);
Model held_by_schema(Model inner);

/// The offered tool that `name` stands for, or null. With `repair`, a name that is slightly off is taken too,
/// if it is near only one.
const ToolSpec* find_tool(std::string_view name, const std::vector<ToolSpec>& tools, bool repair = true);

/// "readFile" and "read-file" as "read_file".
std::string snake_case(std::string_view name);

}  // namespace automata
