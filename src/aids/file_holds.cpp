#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "aids/aids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

class FileHolds : public TurnHook {
 public:
  void before_step(const Turn& turn, StepGuide& guide) override {
    // Left to think for itself on another mode's prompt, a weak model only remarks on the note before it.
    if (guide.is_held && guide.thought.empty()) guide.thought = prompt("thought.go_on");
    const bool is_constrained = turn.context.model().mode() == ToolMode::constrained;
    if ((!guide.is_held && !is_constrained) || !aid_is_on(turn.settings, Aid::steer_grammar)) return;
    hold_to_files(turn, guide);
    // A weak model fills these with anything. A result names the one that has become of use.
    const Entry* last = last_entry<entry::Result>(turn.entries());
    for (const char* name : {"timeout", "offset", "limit", "replace_all"}) {
      if (last == nullptr || !contains(last->as<entry::Result>()->text, name))
        guide.barred_arguments.emplace_back(name);
    }
  }

 private:
  static void hold_to_files(const Turn& turn, StepGuide& guide) {
    constexpr std::size_t kMaxFiles = 200;
    if (!works_on_files(turn)) return;
    const std::vector<std::string> files = turn.workspace.list_files(kMaxFiles, /*hidden=*/true);
    if (files.size() == kMaxFiles) return;
    guide.subjects["read_file"] = files;
    guide.subjects.emplace("edit_file", files);
    // There is nothing to gain from looking again at what is in view.
    std::string in_view;
    for (const Message& message : messages_of(turn.conversation.entries())) in_view += message.text;
    std::erase_if(guide.subjects["read_file"], [&](const std::string& path) {
      const std::optional<std::string> text =
          read_project_file(turn.workspace, path, turn.context.result_bytes());
      return text && contains(in_view, path) && contains(in_view, trim_end(as_plain_lines(*text)));
    });
    if (guide.subjects["read_file"].empty())
      guide.barred_tools.insert(guide.barred_tools.end(), {"list_dir", "glob", "grep"});
  }
};

}  // namespace

std::unique_ptr<Extension> file_holds() {
  return hook_extension<FileHolds>([](const Turn& /*turn*/) { return true; });
}

}  // namespace automata
