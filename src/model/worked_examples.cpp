#include "model/worked_examples.hpp"

#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/step_text.hpp"
#include "model/tool_names.hpp"

namespace automata {
namespace {

// False if the step needs a tool that is not on offer.
bool read_example_step(Message& message, const std::vector<ToolSpec>& tools) {
  message.written = std::exchange(message.text, "");
  message.written_form = kStepsForm;
  std::string_view rest = message.written;
  consume(rest, kThoughtLabel);
  message.reasoning = first_line(rest);
  rest.remove_prefix(message.reasoning.size() + 1);
  if (consume(rest, kAnswerLabel)) message.text = rest;
  if (!consume(rest, kActionLabel)) return true;
  message.calls = {read_action(rest, tools)};
  const ToolSpec* tool = find_tool(message.calls.front().name, tools, /*repair=*/false);
  return tool != nullptr && !tool->stands_in;
}

std::vector<std::vector<Message>> read_examples(std::string_view name) {
  std::vector<std::vector<Message>> examples;
  for (const std::string_view line : split_lines(prompt_text(name))) {
    if (line == "--- example\n") {
      examples.emplace_back();
    } else if (line == "--- user\n" || line == "--- model\n") {
      examples.back().push_back(
          {.role = line == "--- user\n" ? Message::Role::user : Message::Role::assistant});
    } else {
      examples.back().back().text += line;
    }
  }
  return examples;
}

bool read_steps(std::vector<Message>& example, const std::vector<ToolSpec>& tools) {
  bool usable = true;
  for (Message& message : example) {
    message.text.resize(trim_end(message.text).size());
    if (message.role == Message::Role::assistant) usable = read_example_step(message, tools) && usable;
  }
  return usable;
}

}  // namespace

Request with_worked_examples(Request request) {
  std::vector<Message> messages;
  for (std::vector<Message>& example : read_examples("steps.examples")) {
    if (read_steps(example, request.tools)) std::ranges::move(example, std::back_inserter(messages));
  }
  // A weak model that has never seen an answer follow a result goes on calling tools.
  if (std::ranges::all_of(messages, [](const Message& message) { return message.calls.empty(); })) {
    messages = read_examples("steps.any_tool").front();
    read_steps(messages, {});
  }
  request.messages.insert(request.messages.begin(), messages.begin(), messages.end());
  return request;
}

}  // namespace automata
