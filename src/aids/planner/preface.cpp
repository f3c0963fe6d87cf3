#include <algorithm>

#include "aids/planner/planner.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {
namespace {

std::vector<SmallFile> small_files(Workspace& workspace, const std::vector<std::string>& paths,
                                   std::size_t max_bytes) {
  std::vector<SmallFile> files;
  for (const std::string& path : paths) {
    const Location place = workspace.locate(path, Workspace::Intent::read);
    const Fd file = place.directory.open_file(place.name);
    if (!file || static_cast<std::size_t>(place.status->size) > max_bytes) continue;
    const std::string bytes = read_up_to(file.get(), max_bytes);
    if (is_plain_text(bytes))
      files.push_back({path, as_plain_lines(workspace.secrets().mask_file(place.path, bytes).text())});
  }
  return files;
}

// Only code, or a name that is to change, leads on from the files that are named to others.
bool may_lead_to_others(const RequestReading& reading) {
  return reading.files.present.empty() || std::ranges::any_of(reading.files.present, is_code_file) ||
         std::ranges::count(reading.wishes, Wish::Kind::rename_inside, &Wish::kind) > 0;
}

std::vector<SmallFile> files_to_show(FilesPreface& preface, Workspace& workspace, std::size_t max_bytes) {
  constexpr std::size_t kMaxGuessedBytes = 1200;  // A wrong guess should cost little to read.
  const RequestReading& reading = preface.reading;
  const auto needs_no_content = [](const Wish& wish) {
    return wish.kind == Wish::Kind::handle_files && wish.files.absent.empty();
  };
  if (!reading.wishes.empty() && std::ranges::all_of(reading.wishes, needs_no_content)) return {};
  const std::vector<SmallFile> files =
      small_files(workspace, may_lead_to_others(reading) ? preface.names : reading.files.present, max_bytes);
  std::vector<SmallFile> chosen = files_named(files, reading);
  if (chosen.empty() && reading.files.present.empty() && reading.files.absent.empty()) {
    constexpr std::size_t kMaxTies = 3;
    chosen = files_matching(files, reading.key_words);
    preface.nothing_matches = chosen.empty() && preface.lists_all && files.size() == preface.names.size();
    if (chosen.size() > kMaxTies) chosen.clear();
    std::erase_if(chosen, [&](const SmallFile& file) { return workspace.seen().contains(file.path); });
    max_bytes = std::min(max_bytes, kMaxGuessedBytes);
  }
  std::vector<SmallFile> fitting;
  for (SmallFile& file : chosen) {
    if (file.text.size() > max_bytes) continue;
    max_bytes -= file.text.size();
    fitting.push_back(std::move(file));
  }
  return fitting;
}

// A new program needs a long table's columns and not its rows, which cost nearly a token a byte.
std::vector<SmallFile> table_heads(const RequestReading& reading, Workspace& workspace) {
  constexpr std::size_t kLongTable = 2000;
  constexpr std::size_t kMaxLines = 5;
  if (std::ranges::none_of(reading.files.absent, is_code_file)) return {};
  std::vector<SmallFile> heads;
  for (const std::string& path : reading.files.present) {
    if (!path.ends_with(".csv") && !path.ends_with(".tsv")) continue;
    const Location place = workspace.locate(path, Workspace::Intent::read);
    const Fd file = place.directory.open_file(place.name);
    if (!file || static_cast<std::size_t>(place.status->size) <= kLongTable) continue;
    const std::string start = as_plain_lines(read_up_to(file.get(), kLongTable));
    std::vector<std::string_view> lines = split(start, '\n');
    if (lines.size() < 2) continue;
    lines.resize(std::min(lines.size() - 1, kMaxLines));  // The last one may be cut.
    const std::string head = join(lines, "\n");
    if (is_plain_text(head)) heads.push_back({path, workspace.secrets().mask_file(place.path, head).text()});
  }
  return heads;
}

}  // namespace

FilesPreface look_at_request(const Workspace& workspace, const std::string& request) {
  FilesPreface preface{.names = workspace.list_files(FilesPreface::kMaxListed)};
  preface.reading = read_request(request, preface.names);
  return preface;
}

void show_files(FilesPreface& preface, Workspace& workspace, std::size_t max_bytes) {
  constexpr std::size_t kMaxNames = 30;
  std::vector<std::string> names = preface.names;
  preface.lists_all = names.size() <= kMaxNames;
  if (!preface.lists_all) {
    names.resize(kMaxNames);
    names.emplace_back("...");
  }
  preface.text = names.empty() ? prompt("preface.no_files")
                               : prompt("preface.files", fmt::arg("names", join(names, ", ")));
  preface.shown = files_to_show(preface, workspace, max_bytes);
  for (const SmallFile& head : table_heads(preface.reading, workspace)) {
    std::erase_if(preface.shown, [&](const SmallFile& file) { return file.path == head.path; });
    preface.text += "\n" + prompt("preface.head", fmt::arg("path", head.path), fmt::arg("text", head.text));
  }
  for (const SmallFile& file : preface.shown) {
    preface.text +=
        "\n" + prompt("preface.file", fmt::arg("path", file.path), fmt::arg("text", trim_end(file.text)));
    workspace.seen().insert(file.path);
  }
  preface.text += "\n\n";
}

}  // namespace automata
