#include "agent/preface.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "agent/request_reading.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

struct SmallFile {
  fs::path path;
  std::string text;
};

using Choice = std::vector<const SmallFile*>;

// As a word of its own: "test_a.py" does not name "a.py".
bool mentions(std::string_view text, std::string_view name) {
  const auto is_word = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (!is_word(at - 1) && !is_word(at + name.size())) return true;
  }
  return false;
}

std::vector<SmallFile> small_files(const Workspace& workspace, const std::vector<std::string>& paths,
                                   std::size_t max_bytes) {
  std::vector<SmallFile> files;
  for (const std::string& path : paths) {
    const Location place = workspace.locate(path, Workspace::Intent::read);
    const Fd file = place.folder.open_file(place.name);
    if (!file || static_cast<std::size_t>(place.status->size) > max_bytes) continue;
    const std::string bytes = read_up_to(file.get(), max_bytes);
    if (is_utf8(bytes) && bytes.find('\0') == std::string::npos)
      files.push_back({path, as_plain_lines(bytes)});
  }
  return files;
}

// Those that the request names, and after them those that these import.
Choice named_files(const std::vector<SmallFile>& files, const std::string& request) {
  Choice named;
  for (const SmallFile& file : files) {
    if (mentions(request, compose(file.path.filename().string()))) named.push_back(&file);
  }
  Choice chosen = named;
  for (const SmallFile& file : files) {
    const auto imports_it = [&](const SmallFile* user) {
      return std::ranges::any_of(split_lines(user->text), [&](std::string_view line) {
        return (contains(line, "import") || contains(line, "include") || contains(line, "require")) &&
               mentions(line, file.path.stem().string());
      });
    };
    if (std::ranges::count(named, &file) == 0 && std::ranges::any_of(named, imports_it))
      chosen.push_back(&file);
  }
  return chosen;
}

// The best match for the request's words. A long word that few files have counts most.
Choice matching_files(const std::vector<SmallFile>& files, const std::vector<std::string>& words) {
  constexpr std::size_t kMostTies = 3;
  std::vector<std::string> texts;
  texts.reserve(files.size());
  for (const SmallFile& file : files) texts.push_back(ascii_lower(file.path.string() + "\n" + file.text));
  std::vector<double> scores(files.size());
  for (const std::string& word : words) {
    const auto has_it = [&](const std::string& text) { return contains(text, word); };
    const auto count = static_cast<double>(std::ranges::count_if(texts, has_it));
    for (std::size_t at = 0; at < files.size(); ++at) {
      if (has_it(texts[at])) scores[at] += static_cast<double>(word.size()) / count;
    }
  }
  Choice best;
  const double most = scores.empty() ? 0 : std::ranges::max(scores);
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (most > 0 && scores[at] == most) best.push_back(&files[at]);
  }
  return best.size() <= kMostTies ? best : Choice();
}

}  // namespace

std::string time_preface(const Settings& settings) {
  const std::string now =
      format_time("%a %Y-%m-%d %H:%M %Z", std::chrono::system_clock::now(), settings.timezone);
  return prompt("preface.time", fmt::arg("time", now)) + "\n";
}

FilesPreface files_preface(Workspace& workspace, const std::string& request, std::size_t max_bytes) {
  constexpr std::size_t kMostNames = 30;
  constexpr std::size_t kMostGuessedBytes = 1200;  // A wrong guess should cost little to read.
  std::vector<std::string> names = workspace.list_files(500);
  const std::vector<SmallFile> files = small_files(workspace, names, max_bytes);
  Choice chosen = named_files(files, request);
  if (const RequestReading reading = read_request(request); chosen.empty() && reading.file_names.empty()) {
    chosen = matching_files(files, reading.key_words);
    std::erase_if(chosen, [&](const SmallFile* file) { return workspace.seen().contains(file->path); });
    max_bytes = std::min(max_bytes, kMostGuessedBytes);
  }

  FilesPreface preface{.names = names, .lists_all = names.size() <= kMostNames};
  std::string contents;
  for (const SmallFile* file : chosen) {
    if (file->text.size() > max_bytes) continue;
    max_bytes -= file->text.size();
    contents += prompt("preface.file", fmt::arg("path", file->path.string()),
                       fmt::arg("text", trim_end(file->text))) +
                "\n";
    preface.shown.push_back(file->path);
    workspace.seen().insert(file->path);
  }
  if (!preface.lists_all) {
    names.resize(kMostNames);
    names.emplace_back("...");
  }
  preface.text = names.empty()
                     ? prompt("preface.no_files")
                     : prompt("preface.files", fmt::arg("names", fmt::format("{}", fmt::join(names, ", "))));
  preface.text += "\n" + contents + "\n";
  return preface;
}

}  // namespace automata
