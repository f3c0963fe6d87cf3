#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/calls/text_form.hpp"
#include "model/constrained/step_text.hpp"

namespace automata {
namespace {

struct Example {
  std::string heading;  ///< Empty, "with TOOL", or "through TOOL" for one that a sub-agent stands in for.
  std::vector<Message> messages;
};

bool is_offered(std::string_view name, const std::vector<ToolSpec>& tools, bool as_stand_in) {
  const ToolSpec* tool = find_tool(name, tools, /*repair=*/false);
  return tool != nullptr && tool->stands_in == as_stand_in;
}

// False if the step needs a tool that is not on offer.
bool read_example_step(Message& message, const std::vector<ToolSpec>& tools, bool as_stand_in) {
  message.written = std::exchange(message.text, "");
  message.written_form = kStepsForm;
  std::string_view rest = message.written;
  consume(rest, kThoughtLabel);
  message.reasoning = first_line(rest);
  rest.remove_prefix(message.reasoning.size() + 1);
  if (consume(rest, kAnswerLabel)) message.text = rest;
  if (!consume(rest, kActionLabel)) return true;
  message.calls = {read_action(rest, tools)};
  return is_offered(message.calls.front().name, tools, as_stand_in);
}

std::vector<Example> read_examples(std::string_view name) {
  std::vector<Example> examples;
  for (std::string_view line : split_lines(prompt_text(name))) {
    if (consume(line, "--- example")) {
      examples.push_back({std::string(trim(line))});
    } else if (line == "--- user\n" || line == "--- model\n") {
      examples.back().messages.push_back(
          {.role = line == "--- user\n" ? Message::Role::user : Message::Role::assistant});
    } else {
      examples.back().messages.back().text += line;
    }
  }
  return examples;
}

bool read_steps(Example& example, const std::vector<ToolSpec>& tools) {
  std::string_view needed = example.heading;
  const bool as_stand_in = consume(needed, "through ");
  consume(needed, "with ");
  bool usable = needed.empty() || is_offered(needed, tools, as_stand_in);
  for (Message& message : example.messages) {
    message.text.resize(trim_end(message.text).size());
    if (message.role == Message::Role::assistant)
      usable = read_example_step(message, tools, as_stand_in) && usable;
  }
  return usable;
}

// A weak model does as the examples do, whatever it is told. So an assistant's are in the language of its
// instructions, and where it speaks each answer has its mark of emotion.
std::vector<Example> examples_for(const Request& request) {
  const bool is_japanese = count_kana(request.system) * 10 > count_characters(request.system);
  const std::string language = is_japanese ? "_ja" : "";
  std::vector<Example> examples = read_examples("steps.examples");
  std::ranges::move(read_examples("steps.assistant" + language), std::back_inserter(examples));
  if (!request.spoken) return examples;
  for (Example& example : examples) {
    std::string& answer = example.messages.back().text;
    answer = replace_all(answer, kAnswerLabel, std::string(kAnswerLabel) + "[Neutral] ");
  }
  std::ranges::move(read_examples("steps.spoken" + language), std::back_inserter(examples));
  return examples;
}

}  // namespace

Request with_worked_examples(Request request) {
  std::vector<Message> messages;
  for (Example& example : examples_for(request)) {
    if (read_steps(example, request.tools)) std::ranges::move(example.messages, std::back_inserter(messages));
  }
  // A weak model that has never seen an answer follow a result goes on calling tools.
  if (std::ranges::all_of(messages, [](const Message& message) { return message.calls.empty(); })) {
    Example example = read_examples("steps.any_tool").front();
    read_steps(example, {});
    messages = std::move(example.messages);
  }
  request.messages.insert(request.messages.begin(), messages.begin(), messages.end());
  return request;
}

}  // namespace automata
