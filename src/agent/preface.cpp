#include "agent/preface.hpp"

#include <fmt/ranges.h>

#include <cctype>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

// As a word of its own: "test_a.py" does not name "a.py".
bool mentions(std::string_view request, std::string_view name) {
  const auto is_word = [&](std::size_t at) {
    return at < request.size() &&
           (std::isalnum(static_cast<unsigned char>(request[at])) != 0 || request[at] == '_');
  };
  for (std::size_t at = request.find(name); at != std::string_view::npos; at = request.find(name, at + 1)) {
    if (!is_word(at - 1) && !is_word(at + name.size())) return true;
  }
  return false;
}

std::optional<std::string> small_text(const Location& place, std::size_t max_bytes) {
  const Fd file = place.folder.open_file(place.name);
  if (!file) return std::nullopt;
  const std::string bytes = read_up_to(file.get(), max_bytes + 1);
  if (bytes.size() > max_bytes || !is_utf8(bytes) || bytes.find('\0') != std::string::npos)
    return std::nullopt;
  return as_plain_lines(bytes);
}

}  // namespace

std::string time_preface(const Settings& settings) {
  const std::string now =
      format_time("%a %Y-%m-%d %H:%M %Z", std::chrono::system_clock::now(), settings.timezone);
  return prompt("preface.time", fmt::arg("time", now)) + "\n";
}

std::string files_preface(Workspace& workspace, const std::string& request, std::size_t max_bytes,
                          bool with_names) {
  constexpr std::size_t kMostNames = 30;
  const std::vector<std::string> files = workspace.list_files(500);
  std::string text;
  if (with_names) {
    std::vector<std::string> names(files.begin(),
                                   files.begin() + static_cast<int>(std::min(files.size(), kMostNames)));
    if (files.size() > kMostNames) names.emplace_back("...");
    text = files.empty()
               ? prompt("preface.no_files")
               : prompt("preface.files", fmt::arg("names", fmt::format("{}", fmt::join(names, ", "))));
    text += "\n";
  }
  for (const std::string& path : files) {
    if (!mentions(request, compose(fs::path(path).filename().string()))) continue;
    const Location place = workspace.locate(path, Workspace::Intent::read);
    const std::optional<std::string> content = small_text(place, max_bytes);
    if (!content) continue;
    max_bytes -= content->size();
    text += prompt("preface.file", fmt::arg("path", path), fmt::arg("text", trim_end(*content))) + "\n";
    workspace.seen().insert(place.path);
  }
  return text;
}

}  // namespace automata
