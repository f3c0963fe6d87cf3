#include <ranges>
#include <set>

#include "agent/context/request_builder.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "config/instructions.hpp"
#include "os/files.hpp"
#include "tools/tools.hpp"
#include "workspace/project_files.hpp"

namespace automata {
namespace {

std::string first_lines_within(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  return fmt::format("{}\n{}", trim_end(in_parts(text, std::max<std::size_t>(max_bytes, 8)).front()),
                     prompt("instructions.cut"));
}

// Those of the directories below the working directory in which the model has seen or done something, and
// that it is not shown already.
std::string deeper_instructions(const Turn& turn, const std::vector<entry::Result>& results) {
  std::set<fs::path> directories;
  const auto add = [&](const fs::path& given) {
    const fs::path path = (turn.workspace.root() / given).lexically_normal();
    for (fs::path above = path.has_filename() ? path : path.parent_path();
         above != turn.workspace.root() && is_within(above, turn.workspace.root());
         above = above.parent_path())
      directories.insert(above.lexically_relative(turn.workspace.root()));
  };
  std::string last;
  for (const std::string& path : turn.workspace.seen().paths()) {
    std::string directory = path.substr(0, path.rfind('/') + 1);
    if (directory != last) add(last = std::move(directory));  // Most files lie beside the one before.
  }
  for (const entry::Result& result : results) {
    if (result.ok && result.kind == Tool::Kind::search) add(result.subject);
    if (result.wrote_a_file()) add(fs::path(result.subject).parent_path());
  }
  std::string text;
  std::optional<std::vector<Message>> in_view;
  for (const fs::path& directory : directories) {
    const fs::path file = instruction_file_in(turn.workspace.root() / directory);
    if (file.empty() || std::ranges::any_of(directory, [](const fs::path& name) {
          return is_generated_directory(name.string());
        }))
      continue;
    const std::string path = real_path(file).lexically_relative(turn.workspace.root());
    const std::string heading =
        prompt("instructions.deeper", fmt::arg("directory", directory.string()), fmt::arg("path", path));
    if (!in_view) in_view = messages_of(turn.conversation.entries());
    if (std::ranges::any_of(*in_view,
                            [&](const Message& message) { return contains(message.text, heading); }))
      continue;
    const std::string content = turn.workspace.secrets().mask_output(
        as_plain_lines(read_project_file(turn.workspace, path).value_or("")), path);
    if (!trim(content).empty())
      text +=
          fmt::format("{}\n{}\n", heading, first_lines_within(trim(content), turn.context.result_bytes()));
  }
  return text;
}

class DeeperInstructions : public TurnHook {
 public:
  void after_step(const Turn& turn, const Reply& reply) override {
    if (reply.message.calls.empty()) return;
    if (const std::string text = deeper_instructions(turn, turn.last_results()); !text.empty())
      turn.conversation.append(entry::Note{std::string(trim_end(text))});
  }
};

class ProjectInstructions : public Extension {
 public:
  explicit ProjectInstructions(ToolKit kit) : kit_(std::move(kit)) {}

  void add_tools(ToolOffer& offer) override { window_ = offer.window; }

  void add_instructions(std::string& text) override {
    text += project_instructions_text(kit_.settings, window_, [&](const fs::path& file, std::size_t bytes) {
      if (!cut_.insert(file).second) return;
      kit_.notify(event::Notice{event::Notice::Level::warning,
                                escape_invalid_utf8(fmt::format(
                                    "{} is too long for this model's window, so the model gets only its "
                                    "first {} bytes. Shorten it, or give the model a larger window.",
                                    file.string(), bytes))});
    });
  }

  void add_preface(const Turn& turn, entry::Prompt& request) override {
    if (reads_deeper_files()) request.context += deeper_instructions(turn, {});
  }

  void begin_turn(const Turn& /*turn*/, TurnHooks& hooks) override {
    if (reads_deeper_files()) hooks.push_back(std::make_unique<DeeperInstructions>());
  }

 private:
  bool reads_deeper_files() const { return kit_.settings.in_place && kit_.settings.instructions.empty(); }

  ToolKit kit_;
  int window_ = 0;
  std::set<fs::path> cut_;
};

}  // namespace

// Together they take about a quarter of the window at most, and the nearest come first in that.
std::string project_instructions_text(const Settings& settings, int window,
                                      const std::function<void(const fs::path&, std::size_t)>& on_cut) {
  constexpr std::size_t kLeast = 500;
  auto room = static_cast<std::size_t>(window);
  std::string text;
  for (const InstructionFile& file : settings.project_instructions | std::views::reverse) {
    const std::size_t share = std::max(room, kLeast);
    if (file.text.size() > share && on_cut) on_cut(file.path, share);
    room -= std::min(room, file.text.size());
    text.insert(0, "\n\n" + prompt("instructions.file",
                                   fmt::arg("path", instruction_name(file.path, settings.workdir)),
                                   fmt::arg("text", first_lines_within(file.text, share))));
  }
  return text;
}

std::unique_ptr<Extension> project_instructions(const ToolKit& kit) {
  return std::make_unique<ProjectInstructions>(kit);
}

}  // namespace automata
