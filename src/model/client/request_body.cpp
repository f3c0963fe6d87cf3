#include "model/client/request_body.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "model/client/family.hpp"
#include "model/client/sampling.hpp"

namespace automata {
namespace {

// A template that drops the thoughts of earlier turns makes the server read those turns again.
void keep_past_thoughts(Json& arguments, const ServerInfo& server, const Family& family) {
  constexpr auto kSwitches = std::to_array<std::pair<const char*, bool>>(
      {{"preserve_thinking", true}, {"keep_past_thinking", true}, {"clear_thinking", false}});
  for (const auto& [name, value] : kSwitches) {
    if (server.chat_template.empty() ? family.thinking.keep_switch == name
                                     : contains(server.chat_template, name))
      arguments[name] = value;
  }
}

void add_thinking_switch(Json& body, const Request& request, const ServerInfo& server) {
  const Family& family = family_of(server);
  const std::string_view effort = request.thinking ? family.thinking.on_effort : family.thinking.off_effort;
  switch (server.dialect.thinking) {
    case Dialect::Thinking::template_kwargs: {
      Json& arguments = body["chat_template_kwargs"];
      arguments["enable_thinking"] = request.thinking;
      if (!effort.empty()) arguments["reasoning_effort"] = effort;
      keep_past_thoughts(arguments, server, family);
      break;
    }
    case Dialect::Thinking::reasoning_effort:
      body["reasoning_effort"] = request.thinking ? "medium" : "none";
      break;
    case Dialect::Thinking::top_level:
      body["enable_thinking"] = request.thinking;
      break;
  }
  if (!effort.empty()) body["reasoning_effort"] = effort;
}

}  // namespace

Json request_fields(const Request& request, const Settings& settings, const ServerInfo& server,
                    const WireOptions& options) {
  Json body = Json::object();
  body.update(sampling_fields(request, settings, server));
  body["max_tokens"] = request.max_tokens;
  body["stream"] = options.stream;
  if (options.stream) body["stream_options"] = {{"include_usage", true}};
  if (options.stream && server.dialect.llama_fields) body["return_progress"] = true;
  if (!request.tools.empty() && !request.allow_calls) body["tool_choice"] = "none";
  if (options.switch_thinking) add_thinking_switch(body, request, server);
  if (request.has_thought_closed) {
    body["continue_final_message"] = "content";
    body["add_generation_prompt"] = false;
  } else if (server.dialect.llama_fields &&
             request.grammar.empty()) {  // It would force a tag on the grammar.
    body["thinking_budget_tokens"] = body["reasoning_budget_tokens"] = thinking_budget(request);
    // After a thought that is cut in mid-sentence, SmolLM3-3B began another in its answer.
    body["reasoning_budget_message"] = fmt::format("\n\n{}\n", prompt("turn.thought_ends"));
  }
  if (!request.grammar.empty()) body["grammar"] = request.grammar;
  if (!request.schema.is_null()) {
    body["response_format"] = {{"type", "json_schema"},
                               {"json_schema", {{"name", "step"}, {"schema", request.schema}}}};
  }
  return body;
}

std::string request_body(const Request& request, const ServerInfo& server, std::string_view messages,
                         const Json& fields) {
  Json head = Json::object();
  if (!server.model.empty()) head["model"] = server.model;
  for (const ToolSpec& tool : request.tools) {
    head["tools"].push_back(
        {{"type", "function"},
         {"function",
          {{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}}}});
  }
  std::string opening = dump(head);
  opening.pop_back();
  return fmt::format(R"({}{}"messages":{},{})", opening, head.empty() ? "" : ",", messages,
                     dump(fields).substr(1));
}

int thinking_budget(const Request& request) {
  return std::clamp(4096, request.max_tokens / 4, request.max_tokens / 2);
}

}  // namespace automata
