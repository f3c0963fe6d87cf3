#include "workspace/workspace.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <deque>

#include "automata/error.hpp"
#include "base/unicode.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "workspace/worktrees.hpp"

namespace automata {
namespace {

// Letters and digits of any script, joined by hyphens: safe in a shell without quotes.
std::string directory_title(std::string_view title) {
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
  return name.starts_with('.') || is_conversation_directory(name);
}

// False if it is there already.
bool make_work_directory(const fs::path& directory) {
  std::error_code error;
  const bool made = fs::create_directories(directory, error);
  if (!error) return made;
  throw Error(
      fmt::format("Cannot make the directory {}: {}. Set `workdir` to one that can be written, or use -C.",
                  directory.string(), error.message()));
}

// It was real when it was stored. A command that worked further up may have put a link in its place, though
// not on the way to the home directory, which the user may have moved.
bool is_behind_new_link(const fs::path& directory) {
  const std::optional<ResolvedPath> resolved = resolve_links(directory);
  return resolved && std::ranges::any_of(resolved->links, [](const SymbolicLink& link) {
           return !is_within(home_directory(), link.path);
         });
}

}  // namespace

void Location::write(std::string_view content) const {
  std::optional<OpenDirectory> parent = directory.enter(".");
  for (const std::string& step : to_make) {
    if (!parent) break;
    if (!parent->make_directory(step) && errno != EEXIST)
      throw_system_error("Cannot make the directory for " + path);
    parent = parent->enter(step);
  }
  if (!parent) throw_system_error("Cannot make the directory for " + path);
  parent->write(name, content);
}

fs::path Workspace::make_directory(std::string_view title) const {
  fs::path parent = real_path(settings_.workdir);
  if (!needs_own_directory()) return parent;
  const std::string name =
      fmt::format("{}_{}", format_time("%Y%m%d-%H%M%S", std::chrono::system_clock::now(), settings_.timezone),
                  directory_title(title));
  for (int attempt = 1;; ++attempt) {
    fs::path directory = parent / (attempt == 1 ? name : fmt::format("{}-{}", name, attempt));
    if (make_work_directory(directory)) return directory;
  }
}

void Workspace::open(const fs::path& root) {
  if (is_behind_new_link(root)) {
    throw Error(
        fmt::format("The directory {} now leads to {}, by a link. Put the directory back, or start a "
                    "new conversation there.",
                    root.string(), real_path(root).string()));
  }
  root_ = root;
  protection_.emplace(settings_, root_);
  secrets_.open(root_, needs_own_directory(), writable_directories());
  if (!needs_own_directory()) return;
  make_work_directory(root_);
  if (root_ == settings_.workdir) return;
  const OpenDirectory top(root_);
  const std::vector<std::string> shared = shared_names();
  for (const std::string& name : top.names()) {
    if (!std::ranges::binary_search(shared, name) && top.link_target(name) == "../" + name)
      top.remove(name);  // The user has removed the file.
  }
  for (const std::string& name : shared) top.make_link(name, "../" + name);
}

std::vector<fs::path> Workspace::writable_directories() const {
  std::vector<fs::path> directories = settings_.sandbox_writable;
  directories.push_back(root_);
  return directories;
}

std::vector<fs::path> Workspace::granted_worktrees() const {
  std::vector<fs::path> tops = other_worktrees(protection(), root_);
  const std::vector<Grant> grants = tops.empty() || !list_grants_ ? std::vector<Grant>() : list_grants_();
  std::erase_if(tops, [&](const fs::path& top) {
    return std::ranges::none_of(grants, [&](const Grant& grant) {
      return is_worktree_grant(grant) && grant.permission.writable.front() == top;
    });
  });
  return tops;
}

bool Workspace::has_shared_directory() const {
  return !settings_.in_place && root_.parent_path() == real_path(settings_.workdir);
}

std::vector<std::string> Workspace::shared_names() const {
  if (!has_shared_directory()) return {};
  std::vector<std::string> names = OpenDirectory(root_.parent_path()).names();
  std::erase_if(names, is_never_shared);
  return names;
}

bool Workspace::is_shared(const std::string& name) const {
  return has_shared_directory() && !is_never_shared(name) && OpenDirectory(root_.parent_path()).status(name);
}

std::vector<std::string> Workspace::list_files(std::size_t limit, bool hidden) const {
  std::vector<std::string> files;
  std::deque<std::string> directories = {""};
  for (std::size_t visited = 0; !directories.empty() && visited < limit; ++visited, directories.pop_front()) {
    const std::string prefix = directories.front();
    std::vector<std::string> names;
    try {
      names = locate(prefix + ".", Intent::read).directory.names();
    } catch (const Error&) {
      if (prefix.empty()) throw;
      continue;  // Another program, such as a build, has removed or replaced it meanwhile.
    }
    for (const std::string& name : names) {
      if (files.size() == limit) return files;
      if ((name.starts_with('.') && !hidden) || name == ".git" || is_generated_directory(name) ||
          !is_utf8(name) || is_conversation_directory(name)) {
        continue;
      }
      try {
        const Location entry = locate(prefix + name, Intent::read);
        if (entry.is(FileStatus::Kind::file)) files.push_back(prefix + name);
        const bool enterable = entry.path == prefix + name && entry.directory.enter(entry.name);
        if (entry.is(FileStatus::Kind::directory) && enterable) directories.push_back(prefix + name + "/");
      } catch (const Error&) {
        continue;  // A link that leads outside is not one of our files.
      }
    }
  }
  return files;
}

bool is_conversation_directory(std::string_view name) {
  return ::fnmatch(kConversationDirectoryGlob, std::string(name).c_str(), 0) == 0;
}

void go_on_in_directory(Settings& settings, const fs::path& directory) {
  if (directory.empty() || settings.tools.empty()) return;
  settings.in_place = !is_conversation_directory(directory.filename().string());
  settings.workdir = settings.in_place ? directory : directory.parent_path();
}

}  // namespace automata
