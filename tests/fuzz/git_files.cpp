// The readers of git's settings, index, refs and logs, of git commands, and of lock files.

#include <algorithm>

#include "base/text.hpp"
#include "fuzz/targets.hpp"
#include "tools/shell/git/git_command.hpp"
#include "tools/shell/lock_files.hpp"
#include "undo/git/refs.hpp"
#include "undo/indexed_files.hpp"
#include "workspace/git_settings.hpp"

namespace automata::fuzz {
namespace {

void read_git_config(std::string_view input) {
  std::vector<GitSetting> settings = parse_git_settings(input);
  std::erase_if(settings, [](const GitSetting& setting) { return setting.key.empty(); });
  for (const GitSetting& setting : settings) is_shareable(setting);
  require(parse_git_settings(format_git_settings(settings)) == settings, "a copy of the settings adds none");
}

std::string indexed_in(const Pieces& pieces) {
  std::string pending;
  std::string found;
  for (const std::string& piece : pieces) {
    take_indexed_files(pending += piece, [&](const IndexedBlob& blob) {
      found += fmt::format("{} {} {} {}\n", blob.path, blob.size, blob.inode, blob.modified_ns);
    });
  }
  return found;
}

void read_packed_refs(std::string_view input) {
  RefTable refs = parse_packed_refs(input);
  for (const auto& [name, id] : refs) {
    require(is_object_id(id) && std::ranges::count(std::filesystem::path(name), "..") == 0,
            "a packed ref has an id, and stays within refs/");
  }
  if (refs.empty()) return;
  const std::string dropped = refs.extract(refs.begin()).key();
  require(parse_packed_refs(without_packed_ref(input, dropped)) == refs, "dropping a ref keeps the others");
}

void read_lock_files(std::string_view input) {
  for (const auto& [name, version] : parse_cargo_lock(input).releases)
    require(!contains(name + version, "/"), "a crate names no directory");
  modules_in(input);
}

void read_git_commands(std::string_view script) {
  for (const GitCommand& git : git_commands(script, "/nonexistent/project")) {
    git.operands();
    git.verb();
    git.names_program();
    git.may_write_config();
    git.changes_files_outside("/nonexistent/project");
    git.only_reads();
  }
  require(is_utf8(git_grant_pattern(script)), "a grant is UTF-8");
}

}  // namespace

void git_files(std::string_view input) {
  read_git_config(input);
  require(indexed_in(cut_anywhere(input)) == indexed_in({std::string(input)}), "cuts change nothing");
  for (const std::string& id : ids_in_reflog(input)) require(is_object_id(id), "a reflog gives only ids");
  const RefTable refs = decode_refs(input);
  head_commit(refs);
  require(decode_refs(encode_refs(refs)) == refs, "refs are stored whole");
  read_packed_refs(input);
  read_lock_files(input);
  read_git_commands(escape_strays(input));
}

}  // namespace automata::fuzz
