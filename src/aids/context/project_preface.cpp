#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "aids/aids.hpp"
#include "aids/check/test_command.hpp"
#include "aids/context/excerpts.hpp"
#include "base/prompts.hpp"

namespace automata {
namespace {

constexpr auto kHasMap = "project_map";

class ProjectPreface : public Extension {
 public:
  void add_preface(const Turn& turn, entry::Prompt& request) override {
    constexpr std::size_t kLongestQuery = 8000;
    constexpr std::size_t kMaxGuessed = 5000;  // A wrong guess should cost little to read.
    if (!shows_files(turn)) return;
    const std::string query = clip_middle(request.text, kLongestQuery);
    const auto has_map = [](const Entry& item) {
      const auto* earlier = item.as<entry::Prompt>();
      return earlier != nullptr && earlier->details.contains(kHasMap);
    };
    const bool needs_map = std::ranges::none_of(unsummarised(turn.conversation.entries()), has_map);
    std::vector<std::string> paths = list_project(turn.workspace, turn.stop);
    std::vector<NamedFile> named = files_named_in(query, paths);
    std::erase_if(named, [&](const NamedFile& file) {
      return std::ranges::count(request.attached, file.path, &entry::Attached::path) > 0;
    });
    if (!needs_map) {  // Only the named files are read.
      paths.clear();
      std::ranges::transform(named, std::back_inserter(paths), &NamedFile::path);
    }
    const std::vector<IndexedFile> files = index_files(turn.workspace, paths, query, turn.stop);
    // A conversation's own directory holds no project, but only what the user has shared.
    const bool is_project = needs_map && !turn.workspace.needs_own_directory();
    const std::size_t room = turn.context.result_bytes();
    const std::size_t room_for_guesses =
        is_project && request.attached.empty() ? std::min(room, kMaxGuessed) : 0;
    Excerpts excerpts(turn, files);
    // A small project reads the same whatever is asked, so the server may have it cached from another
    // conversation. But told which file to change or to make, the weakest models may yet turn to any other.
    if (turn.context.model().mode() != ToolMode::constrained ||
        (named.empty() && new_files_named_in(query, paths).empty()))
      excerpts.add_all_if_they_fit(room_for_guesses);
    excerpts.add_named(named, room);
    excerpts.add_likely(room_for_guesses);

    const std::string text = (needs_map ? overview(turn, paths, files, excerpts) : "") + excerpts.text();
    if (needs_map) request.details[kHasMap] = true;
    if (!text.empty()) request.context += text + "\n";
    if (!excerpts.text().empty() || (is_project && !paths.empty()))
      request.taint = std::max(request.taint, Taint::documents);
  }

 private:
  static std::string overview(const Turn& turn, const std::vector<std::string>& paths,
                              const std::vector<IndexedFile>& files, const Excerpts& shown) {
    constexpr std::size_t kMaxMap = 3000;
    std::string map = project_map(files, shown, std::min(turn.context.result_bytes() / 4, kMaxMap)) + "\n";
    if (!can_run_commands(turn)) return map;
    const std::string tests =
        turn.settings.check ? *turn.settings.check : project_test_command(turn.workspace, paths);
    return tests.empty() ? map : map + prompt("preface.tests", fmt::arg("command", tests)) + "\n";
  }
};

}  // namespace

std::unique_ptr<Extension> project_preface() { return std::make_unique<ProjectPreface>(); }

}  // namespace automata
