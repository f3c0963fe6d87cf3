#include "workspace/workspace.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>

#include "automata/error.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

// Letters and digits of any script, joined by hyphens: safe in a shell without quotes.
std::string folder_title(std::string_view title) {
  constexpr std::size_t kMaxCharacters = 40;
  const std::string folded = fold_width(title);
  std::string_view rest = folded;
  std::string name;
  for (std::size_t count = 0; !rest.empty() && count < kMaxCharacters; ++count) {
    const CodePoint next = first_code_point(rest);
    if (is_letter_or_digit(next.value)) {
      name += rest.substr(0, next.size);
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
    rest.remove_prefix(next.size);
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "task" : name;
}

bool is_never_shared(const std::string& name) {
  return name.starts_with('.') || is_conversation_folder(name);
}

// False if it is there already.
bool make_work_folder(const fs::path& folder) {
  std::error_code failure;
  const bool made = fs::create_directories(folder, failure);
  if (!failure) return made;
  throw Error(
      fmt::format("Cannot make the folder {}: {}. Set `workdir` to one that can be written, or use -C.",
                  folder.string(), failure.message()));
}

}  // namespace

void Location::write(std::string_view content) const {
  std::optional<OpenFolder> parent = folder.enter(".");
  for (const std::string& step : to_make) {
    if (!parent) break;
    if (!parent->make_folder(step) && errno != EEXIST)
      throw_system_error("Cannot make the folder for " + path);
    parent = parent->enter(step);
  }
  if (!parent) throw_system_error("Cannot make the folder for " + path);
  parent->write(name, content);
}

fs::path Workspace::make_folder(std::string_view title) const {
  fs::path parent = real_path(settings_.workdir);
  if (!needs_own_folder()) return parent;
  const std::string name =
      fmt::format("{}_{}", format_time("%Y%m%d-%H%M%S", std::chrono::system_clock::now(), settings_.timezone),
                  folder_title(title));
  for (int attempt = 1;; ++attempt) {
    fs::path folder = parent / (attempt == 1 ? name : fmt::format("{}-{}", name, attempt));
    if (make_work_folder(folder)) return folder;
  }
}

void Workspace::open(const fs::path& root) {
  root_ = root;
  protection_.emplace(settings_, root_);
  secrets_.open(root_, needs_own_folder(), writable_folders());
  if (!needs_own_folder()) return;
  make_work_folder(root_);
  if (root_ == settings_.workdir) return;
  const OpenFolder top(root_);
  const std::vector<std::string> shared = shared_names();
  for (const std::string& name : top.names()) {
    if (!std::ranges::binary_search(shared, name) && top.link_target(name) == "../" + name)
      top.remove(name);  // The person has taken the file away.
  }
  for (const std::string& name : shared) top.make_link(name, "../" + name);
}

std::vector<fs::path> Workspace::writable_folders() const {
  std::vector<fs::path> folders = settings_.sandbox_writable;
  folders.push_back(root_);
  return folders;
}

bool Workspace::has_shared_folder() const {
  return !settings_.in_place && root_.parent_path() == real_path(settings_.workdir);
}

std::vector<std::string> Workspace::shared_names() const {
  if (!has_shared_folder()) return {};
  std::vector<std::string> names = OpenFolder(root_.parent_path()).names();
  std::erase_if(names, is_never_shared);
  return names;
}

bool Workspace::is_shared(const std::string& name) const {
  return has_shared_folder() && !is_never_shared(name) && OpenFolder(root_.parent_path()).status(name);
}

std::vector<std::string> Workspace::list_files(std::size_t most, bool hidden) const {
  std::vector<std::string> files;
  std::deque<std::string> folders = {""};
  for (std::size_t visited = 0; !folders.empty() && visited < most; ++visited, folders.pop_front()) {
    const std::string prefix = folders.front();
    const Location place = locate(prefix + ".", Intent::read);
    for (const std::string& name : place.folder.names()) {
      if (files.size() == most) return files;
      if ((name.starts_with('.') && !hidden) || name == ".git" || is_generated_folder(name) ||
          !is_utf8(name) || is_conversation_folder(name)) {
        continue;
      }
      try {
        const Location entry = locate(prefix + name, Intent::read);
        if (entry.is(FileStatus::Kind::file)) files.push_back(prefix + name);
        const bool enterable = entry.path == prefix + name && entry.folder.enter(entry.name);
        if (entry.is(FileStatus::Kind::folder) && enterable) folders.push_back(prefix + name + "/");
      } catch (const Error&) {
        continue;  // A link that leads outside is none of our files.
      }
    }
  }
  return files;
}

bool is_conversation_folder(std::string_view name) {
  return ::fnmatch(kConversationFolderGlob, std::string(name).c_str(), 0) == 0;
}

bool is_generated_folder(std::string_view name) { return std::ranges::count(kGeneratedFolders, name) > 0; }

}  // namespace automata
