#include "model/calls/text_form.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {

Request as_plain_text(const Request& request, const TextForm& form) {
  Request plain{.system = request.system + "\n\n" + form.instructions,
                .max_tokens = request.max_tokens,
                .thinking = request.thinking};
  for (const Message& message : request.messages) {
    Message& text = plain.messages.emplace_back(Message{.role = message.role, .text = message.text});
    if (message.role == Message::Role::tool) {
      text = {.text = prompt("text.result", fmt::arg("text", trim_end(message.text)))};
    } else if (message.role == Message::Role::assistant) {
      text.text = message.written_form == form.name ? message.written : form.write(message);
    }
    text.images = message.images;
  }
  return plain;
}

std::vector<SchemaField> parameters_of(const Json& schema) {
  std::vector<SchemaField> parameters;
  const Json& required = member(schema, "required");
  for (const auto& [name, property] : member(schema, "properties").items()) {
    parameters.push_back(
        {name, text_at(property, "type"), std::count(required.begin(), required.end(), name) > 0, property});
  }
  return parameters;
}

std::string list_tools(const std::vector<ToolSpec>& tools) {
  std::vector<std::string> lines;
  for (const ToolSpec& tool : tools) {
    std::vector<std::string> parts;
    for (const SchemaField& parameter : parameters_of(tool.parameters)) {
      std::string& part = parts.emplace_back(parameter.marked_name());
      if (parameter.schema.size() > 1) {
        part += ": " + dump(parameter.schema);
      } else if (parameter.type != "string") {
        part += ": " + parameter.type;
      }
    }
    lines.push_back(fmt::format("- {}({}): {}", tool.name, fmt::join(parts, ", "), tool.description));
  }
  return join(lines, "\n");
}

}  // namespace automata
