#include "undo/git/refs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "os/files.hpp"
#include "undo/file_state.hpp"

namespace automata {
namespace {

constexpr std::size_t kMaxRefBytes = 4096;
constexpr std::size_t kMaxPackedRefsBytes = std::size_t{256} << 20;

void add_loose_ref(const OpenDirectory& directory, const std::string& prefix, const std::string& name,
                   RefTable& refs) {
  const std::string text = read_below(directory, name, kMaxRefBytes).value_or("");
  const std::string_view value = trim(first_line(split(text, '\0').front()));
  // An empty file hides a packed ref of that name from git too.
  if (value.empty()) {
    refs.erase(prefix + name);
  } else {
    refs[prefix + name] = value;
  }
}

void add_loose_refs(const OpenDirectory& directory, const std::string& prefix, RefTable& refs) {
  for (const std::string& name : directory.names()) {
    if (name.starts_with('.') || name.ends_with(".lock") || prefix.size() > kMaxRefBytes) continue;
    if (const auto inner = directory.enter(name)) {
      add_loose_refs(*inner, prefix + name + "/", refs);
    } else {
      add_loose_ref(directory, prefix, name, refs);
    }
  }
}

// Empty for the header, a peeled tag's line, and a name that would lead out of refs/.
std::string_view packed_name(std::string_view line) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos || !is_object_id(line.substr(0, space))) return "";
  const std::string_view name = trim(line.substr(space));
  const bool is_valid = name.starts_with("refs/") && !contains(name, "/.") && !contains(name, "//") &&
                        !contains(name, {"\0", 1});
  return is_valid ? name : "";
}

void drop_packed_ref(const OpenDirectory& git_directory, const std::string& name) {
  const std::string packed = read_below(git_directory, "packed-refs", kMaxPackedRefsBytes).value_or("");
  const std::string rest = without_packed_ref(packed, name);
  if (rest.size() != packed.size()) git_directory.write("packed-refs", rest);
}

}  // namespace

bool is_git_directory(const OpenDirectory& directory) {
  return directory.status("HEAD") && (directory.status("objects") || directory.status("commondir"));
}

bool holds_refs(std::string_view path) {
  return path == "HEAD" || path == "packed-refs" || (path.starts_with("refs/") && !path.ends_with(".lock"));
}

bool goes_with_head(std::string_view path) {
  return (path.front() >= 'A' && path.front() <= 'Z') || path.starts_with("rebase-") ||
         path.starts_with("sequencer") || path == "logs/HEAD";
}

RefTable parse_packed_refs(std::string_view packed) {
  RefTable refs;
  for (const std::string_view line : split_lines(packed)) {
    if (const std::string_view name = packed_name(line); !name.empty())
      refs.emplace(name, line.substr(0, line.find(' ')));
  }
  return refs;
}

std::string without_packed_ref(std::string_view packed, std::string_view name) {
  std::string rest;
  bool is_dropped = false;
  for (const std::string_view line : split_lines(packed)) {
    is_dropped = line.starts_with('^') ? is_dropped : packed_name(line) == name;
    if (!is_dropped) rest += line;
  }
  return rest;
}

RefTable read_refs(const OpenDirectory& git_directory) {
  if (!is_git_directory(git_directory)) return {};
  RefTable refs =
      parse_packed_refs(read_below(git_directory, "packed-refs", kMaxPackedRefsBytes).value_or(""));
  if (const auto loose = git_directory.enter("refs")) add_loose_refs(*loose, "refs/", refs);
  add_loose_ref(git_directory, "", "HEAD", refs);
  return refs;
}

bool write_ref(const OpenDirectory& git_directory, const std::string& name, const std::string& value) {
  const fs::path path = name;
  const std::optional<OpenDirectory> directory =
      git_directory.descend(path.parent_path(), /*make=*/!value.empty());
  if (value.empty()) {
    drop_packed_ref(git_directory, name);  // First, or its older value would show for a moment.
    if (directory && directory->open_file(path.filename())) directory->remove(path.filename());
    // An empty directory would be in the way of a ref of its name. refs/heads and its like stay.
    for (fs::path above = path.parent_path(); std::distance(above.begin(), above.end()) > 2;
         above = above.parent_path()) {
      if (const auto parent = git_directory.descend(above.parent_path());
          parent && parent->enter(above.filename()))
        parent->remove(above.filename());
    }
    return true;
  }
  if (!directory || (directory->enter(path.filename()) && !directory->remove(path.filename()))) return false;
  directory->write(path.filename(), value + "\n");
  return true;
}

std::string encode_refs(const RefTable& refs) {
  std::string text;
  for (const auto& [name, value] : refs) text.append(name).append(1, '\0').append(value).append(1, '\0');
  return text;
}

RefTable decode_refs(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '\0');
  RefTable refs;
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2) refs.emplace(parts[at], parts[at + 1]);
  return refs;
}

std::string value_of(const RefTable& refs, const std::string& name) {
  const auto found = refs.find(name);
  return found == refs.end() ? "" : found->second;
}

std::string current_branch(const RefTable& refs) {
  const std::string head = value_of(refs, "HEAD");
  std::string_view name = head;
  return consume(name, "ref:") ? std::string(trim(name)) : "";
}

std::string head_commit(const RefTable& refs) {
  const std::string branch = current_branch(refs);
  return value_of(refs, branch.empty() ? "HEAD" : branch);
}

bool is_object_id(std::string_view value) {
  return (value.size() == 40 || value.size() == 64) &&
         value.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::set<std::string> ids_in_reflog(std::string_view log, std::string_view with_message) {
  std::set<std::string> ids;
  for (const std::string_view line : split(log, '\n')) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() > 2 && is_object_id(fields[1]) && line.ends_with(with_message)) ids.emplace(fields[1]);
  }
  return ids;
}

}  // namespace automata
