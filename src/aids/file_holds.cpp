#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "aids/aids.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "workspace/outline.hpp"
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
    // It would say that there was an output, and not what it was.
    const auto* result = turn.entries().back().as<entry::Result>();
    if (result != nullptr && result->kind == Tool::Kind::execute && result->ok &&
        !result->details.contains("silent") && guide.thought.empty())
      guide.thought = prompt("thought.has_output");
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
    guide.subjects.emplace("edit_file", files);
    std::string in_view;
    for (const Message& message : messages_of(turn.conversation.entries())) in_view += message.text;
    // There is nothing to gain from looking again at what is in view.
    std::vector<std::string>& unseen = guide.subjects["read_file"];
    for (const std::string& path : files) {
      const std::optional<std::string> text =
          contains(in_view, path) ? read_project_file(turn.workspace, path, turn.context.result_bytes())
                                  : std::nullopt;
      if (text && contains(in_view, trim_end(as_plain_lines(*text)))) {
        keep_definitions(turn, path, *text, guide);
      } else {
        unseen.push_back(path);
      }
    }
    if (unseen.empty()) guide.barred_tools.insert(guide.barred_tools.end(), {"list_dir", "glob"});
  }

  // Asked to change one part of a file, a weak model writes that part alone. One that the user has named may
  // be meant to go, and edit_file can remove any.
  static void keep_definitions(const Turn& turn, const std::string& path, const std::string& text,
                               StepGuide& guide) {
    constexpr std::size_t kMaxLines = 80;
    const std::vector<std::string_view> lines = split(text, '\n');
    if (!is_source_file(path) || lines.size() > kMaxLines || contains(text, "```") ||
        is_steered(turn.entries()))
      return;
    for (const Definition& definition : definitions_in(text)) {
      if (definition.is_nested || mentions(turn.request().text, definition.name)) continue;
      const std::string_view line = lines[definition.line];
      guide.kept_lines[path].emplace_back(
          line.substr(0, line.find(definition.name) + definition.name.size()));
    }
  }
};

}  // namespace

std::unique_ptr<Extension> file_holds() {
  return hook_extension<FileHolds>([](const Turn& /*turn*/) { return true; });
}

}  // namespace automata
