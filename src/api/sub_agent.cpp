#include "api/sub_agent.hpp"

#include <algorithm>
#include <set>

#include "agent/loop/hooks.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

Settings settings_for(const SubTask& task, Settings settings) {
  constexpr int kGeneralSteps = 20;
  constexpr int kOneToolSteps = 8;
  settings.max_steps = std::min(settings.max_steps, task.is_general ? kGeneralSteps : kOneToolSteps);
  const bool inherits = task.is_general && !settings.instructions.empty();
  settings.instructions = prompt("sub_agent.system") + (inherits ? "\n\n" + settings.instructions : "");
  settings.planning = false;
  settings.workflow.clear();
  return settings;
}

// A sub-agent has seen no file yet, and what it reads its parent has still not seen.
class FreshEyes {
 public:
  explicit FreshEyes(Workspace& workspace) : seen_(workspace.seen()), before_(std::exchange(seen_, {})) {}
  ~FreshEyes() { seen_ = std::move(before_); }
  FreshEyes(const FreshEyes&) = delete;
  FreshEyes& operator=(const FreshEyes&) = delete;

  void forget(const std::string& path) { before_.erase(path); }

 private:
  SeenFiles& seen_;
  SeenFiles before_;
};

std::set<std::string> files_changed(const TurnParts& parts, const std::vector<FileChange>& before) {
  std::set<std::pair<std::string_view, FileChange::Kind>> earlier;
  for (const FileChange& change : before) earlier.emplace(change.path, change.kind);
  std::set<std::string> paths;
  for (const FileChange& change : parts.journal.changes_of(parts.conversation.turn_id())) {
    if (!earlier.contains({change.path, change.kind})) paths.insert(change.path);
  }
  for (const Entry& item : parts.conversation.entries()) {
    const auto* result = item.as<entry::Result>();
    if (result != nullptr && wrote_a_file(*result)) paths.insert(result->subject);
  }
  return paths;
}

ToolResult work_and_report(const TurnParts& parts, const std::string& instruction, const ToolContext& call) {
  FilesPreface preface = preface_for(parts, instruction);
  parts.conversation.append(entry::Prompt{instruction, time_preface(parts.settings) + preface.text});
  try {
    return {run_aided_turn(parts, std::move(preface), {}, call.stop)};
  } catch (const LimitReached&) {
    constexpr int kMostTokens = 256;
    const std::string found = parts.context.ask_aside(prompt("sub_agent.last_words"), kMostTokens, call.stop);
    return {prompt("sub_agent.unfinished", fmt::arg("found", found)), false};
  }
}

}  // namespace

Listener nested_in(const std::string& call_id, const Listener& notify) {
  return [=](const Event& happened) {
    std::visit(
        [&]<class Kind>(const Kind& inner) {
          if constexpr (std::is_constructible_v<event::Nested::Inner, Kind>) {
            notify(event::Nested{call_id, inner});
          } else {
            notify(happened);
          }
        },
        happened);
  };
}

ToolResult run_sub_agent(const TurnParts& parent, ModelStack& model, const Listener& notify,
                         const Approver& approve, SubTask task, const ToolContext& call) {
  if (trim(task.instruction).empty()) throw Error(prompt("sub_agent.no_instruction"));
  const Settings settings = settings_for(task, parent.settings);
  const Listener nested = nested_in(call.call_id, notify);
  // llama-server sets a prompt aside only for one that shares under half of it; otherwise it overwrites the
  // rest. So ours must part from the parent's at once, whether the template begins with the text or the
  // tools.
  std::ranges::reverse(task.tools.listed);
  Gate gate(settings, parent.workspace, parent.journal, nested, approve);
  gate.offer(std::move(task.tools));
  Conversation conversation(parent.conversation, call.call_id);
  ContextKeeper context(settings, conversation, model, gate.specs(), parent.context.thinks(), nested);
  const TurnParts parts{settings,         conversation,   context,     gate,
                        parent.workspace, parent.journal, model.mode()};

  FreshEyes eyes(parent.workspace);
  const std::vector<FileChange> before = parent.journal.changes_of(conversation.turn_id());
  ToolResult result = work_and_report(parts, task.instruction, call);

  // What really happened, whatever it claims.
  const std::set<std::string> changed = files_changed(parts, before);
  for (const std::string& path : changed) eyes.forget(path);
  if (!changed.empty())
    result.text += "\n" + prompt("sub_agent.changed", fmt::arg("paths", join(changed, ", ")));
  if (const std::string command = failed_command(conversation.entries()); !command.empty())
    result.text += "\n" + prompt("sub_agent.failed_command", fmt::arg("command", command));
  const auto is_step = [](const Entry& item) { return item.as<entry::Response>() != nullptr; };
  if (result.ok) result.summary = counted(std::ranges::count_if(conversation.entries(), is_step), "step");
  return result;
}

}  // namespace automata
