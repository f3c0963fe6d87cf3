#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "automata/settings.hpp"
#include "os/open_folder.hpp"
#include "workspace/protection.hpp"
#include "workspace/secret_masker.hpp"
#include "workspace/seen_files.hpp"

namespace automata {

/// A place inside the working folder. It holds its folder open, so it stays inside whatever is swapped later.
struct Location {
  OpenFolder folder;                 ///< The deepest folder on the way that exists.
  std::vector<std::string> to_make;  ///< The folders between that one and `name`.
  std::string name;                  ///< "." for a path that ends in `folder` itself.
  std::string path;                  ///< From the working folder, with links resolved. Empty for its top.
  std::optional<FileStatus> status;  ///< Empty when nothing is there.
  bool respelled = false;            ///< Found only by ignoring spaces or Unicode composition.

  bool is(FileStatus::Kind kind) const { return status && status->kind == kind; }
  void write(std::string_view content) const;
};

/// The folder that a conversation works in, and the only way by which tools reach its files.
class Workspace {
 public:
  enum class Intent { read, write };

  explicit Workspace(const Settings& settings) : settings_(settings), secrets_(settings) {}

  bool needs_own_folder() const { return !settings_.in_place && !settings_.tools.empty(); }

  /// Makes the folder of a new conversation, if it needs one, and returns where it works.
  std::filesystem::path make_folder(std::string_view title) const;

  /// Needed before any method below, and again at each turn, since the person may have changed things.
  void open(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  const Settings& settings() const { return settings_; }
  const Protection& protection() const { return *protection_; }

  /// Throws Error, in words for the model, if the path leads outside or may not be used so.
  Location locate(std::string_view path, Intent intent) const;

  /// The files that the person put directly in `workdir`, each of which has a read-only link here.
  std::vector<std::string> shared_names() const;
  bool is_shared(const std::string& name) const;

  /// The working folder and those of `sandbox_writable`.
  std::vector<std::filesystem::path> writable_folders() const;

  /// Up to `most` paths of files, the shallow ones first, leaving out .git and generated folders.
  std::vector<std::string> list_files(std::size_t most, bool hidden = false) const;

  SeenFiles& seen() { return seen_; }
  /// Whatever is read from the files for the model goes through this.
  SecretMasker& secrets() { return secrets_; }

 private:
  bool has_shared_folder() const;

  const Settings& settings_;
  std::filesystem::path root_;
  std::optional<Protection> protection_;
  SeenFiles seen_;
  SecretMasker secrets_;
};

/// Matches `<date-time>_<title>`.
inline constexpr auto kConversationFolderGlob =
    "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]-[0-9][0-9][0-9][0-9][0-9][0-9]_*";
bool is_conversation_folder(std::string_view name);

/// Folders of installed packages and caches, which are large and can be made again.
inline constexpr std::array kGeneratedFolders = {"node_modules",  ".venv",       "venv",        "__pycache__",
                                                 ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"};
bool is_generated_folder(std::string_view name);

}  // namespace automata
