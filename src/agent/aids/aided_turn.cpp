#include "agent/aids/aided_turn.hpp"

#include <algorithm>

#include "agent/aids/step_advisor.hpp"
#include "agent/loop/hooks.hpp"

namespace automata {
namespace {

bool is_file_tool(const ToolSpec& tool) {
  const Settings defaults;
  return std::ranges::count(defaults.tools, tool.name) > 0;
}

// The scaffolding takes it for granted that the model itself works on the directory's files.
bool scaffolds(const TurnParts& parts, Aid aid) {
  if (!aids_constrained_mode(parts, aid)) return false;
  const std::vector<ToolSpec>& tools = parts.gate.specs();
  return std::ranges::any_of(tools, is_file_tool) && std::ranges::none_of(tools, [](const ToolSpec& tool) {
           return tool.stands_in && is_file_tool(tool);
         });
}

}  // namespace

bool aids_constrained_mode(const TurnParts& parts, Aid aid) {
  return parts.mode == ToolMode::constrained && aid_is_on(parts.settings, aid);
}

FilesPreface preface_for(const TurnParts& parts, const std::string& request) {
  const bool shows = scaffolds(parts, Aid::file_context);
  if (!shows && !scaffolds(parts, Aid::steer_grammar)) return {};
  FilesPreface preface = look_at_request(parts.workspace, request);
  // A procedure asks for more than the request does, so the turn is not over when the request's steps are.
  if (!parts.settings.workflow.empty()) preface.reading.is_short = false;
  preface.stands_alone =
      parts.conversation.entries().empty() && std::ranges::all_of(parts.gate.specs(), is_file_tool);
  if (shows) show_files(preface, parts.workspace, parts.context.result_bytes());
  return preface;
}

std::string run_aided_turn(const TurnParts& parts, FilesPreface preface,
                           const std::vector<TurnHook*>& further, const std::stop_token& stop) {
  Conversation& conversation = parts.conversation;
  const AskYesOrNo ask = side_questions(parts.context, stop);
  LoopGuard loop_guard(conversation);
  StepAdvisor advisor(conversation, parts.workspace, std::move(preface), ask);
  SyntaxCheck syntax_check(conversation, parts.workspace);
  AddressHold address_hold(conversation, parts.gate.specs());
  MemoryHold memory_hold(conversation);
  Nudger nudger(conversation, aid_is_on(parts.settings, Aid::nudges), !parts.gate.specs().empty(), ask);
  std::vector<TurnHook*> hooks;
  if (aid_is_on(parts.settings, Aid::loop_guard)) hooks.push_back(&loop_guard);
  if (scaffolds(parts, Aid::steer_grammar)) hooks.push_back(&advisor);
  if (aids_constrained_mode(parts, Aid::steer_grammar))
    hooks.insert(hooks.end(), {&address_hold, &memory_hold});
  if (scaffolds(parts, Aid::syntax_check)) hooks.push_back(&syntax_check);
  hooks.push_back(&nudger);
  hooks.insert(hooks.end(), further.begin(), further.end());
  return run_turn(conversation, parts.context, parts.gate, hooks, parts.settings.max_steps, stop);
}

bool is_steered(std::span<const Entry> turn) {
  return std::ranges::any_of(turn, [](const Entry& item) {
    const auto* note = item.as<entry::Note>();
    return note != nullptr && note->from_person;
  });
}

std::string failed_command(std::span<const Entry> turn) {
  std::string command;
  for (const Entry& item : turn) {
    const auto* result = item.as<entry::Result>();
    if (result != nullptr && result->tool == "run_command") command = result->ok ? "" : result->subject;
  }
  return command;
}

}  // namespace automata
