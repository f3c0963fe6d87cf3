#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "os/open_directory.hpp"

// A repository's refs, read and written as files: git itself cannot work in one that a command has broken.
namespace automata {

/// From "HEAD" or a full name, to an object's id or to "ref: NAME". Loose and packed refs are alike in it.
using RefTable = std::map<std::string, std::string>;

/// A .git, or the directory of a submodule or a linked worktree within one.
bool is_git_directory(const OpenDirectory& directory);

/// Whether that path from a git directory is where refs are kept.
bool holds_refs(std::string_view path);

/// Whether that path from a git directory is HEAD, or what a merge, a rebase or the like keeps beside it.
bool goes_with_head(std::string_view path);

RefTable parse_packed_refs(std::string_view packed);
/// The file's text without that ref, and without the line that peels it.
std::string without_packed_ref(std::string_view packed, std::string_view name);

RefTable read_refs(const OpenDirectory& git_directory);

/// An empty value deletes the ref. False if something is in the way. Throws Error if it cannot write.
bool write_ref(const OpenDirectory& git_directory, const std::string& name, const std::string& value);

std::string encode_refs(const RefTable& refs);
RefTable decode_refs(std::string_view text);

/// Empty if there is no such ref.
std::string value_of(const RefTable& refs, const std::string& name);
/// The branch that HEAD names; empty if it is detached.
std::string current_branch(const RefTable& refs);
/// Empty if the branch has none yet.
std::string head_commit(const RefTable& refs);

bool is_object_id(std::string_view value);

/// The ids that a reflog's entries led to.
std::set<std::string> ids_in_reflog(std::string_view log, std::string_view with_message = "");

}  // namespace automata
