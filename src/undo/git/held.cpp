#include "undo/git/held.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "automata/error.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "undo/git/objects.hpp"

namespace automata {
namespace {

constexpr std::string_view kGitHolder = "git ";
constexpr std::size_t kBlobIdSize = 40;

// Empty for a content that git does not hold.
std::string_view holding_directory(std::string_view holder) {
  return consume(holder, kGitHolder) ? holder.substr(kBlobIdSize + 1) : "";
}

struct HashedFile {
  const FoundFile* file;
  std::string digest;
  std::string id;
};

}  // namespace

// Those whose objects all have a copy, the deepest first.
std::vector<std::string> GitHeldFiles::intact_repositories() const {
  std::vector<std::string> directories;
  std::set<std::string> damaged;
  const std::string empty_digest = sha256("");  // A power cut leaves empty objects.
  for (const auto& [path, file] : known_.all()) {
    if (file.state.kind == FileState::Kind::refs && ("/" + path).ends_with("/.git/"))
      directories.push_back(path.substr(0, path.size() - 1));
    if (file.holder == holder::kNone || file.state.is_opaque() ||
        (file.state.digest == empty_digest && is_loose_object(path)) ||
        path.ends_with("/objects/info/alternates"))
      damaged.insert(git_directory_of_object(path + (file.state.is_directory() ? "/" : "")));
  }
  std::erase_if(directories, [&](const std::string& directory) {
    const KnownFile* objects = known_.find(directory + "/objects");
    return damaged.contains(directory) || objects == nullptr || !objects->state.is_directory();
  });
  std::ranges::sort(directories, std::greater(), &std::string::size);
  return directories;
}

void GitHeldFiles::find_among(std::vector<const FoundFile*>& files, const std::stop_token& stop) {
  constexpr std::int64_t kMaxTotalHashed = std::int64_t{2} << 30;
  const auto add_size = [](std::int64_t sum, const FoundFile* file) { return sum + file->status.size; };
  // Copying a few is quicker than starting git.
  if (files.size() < 64 &&
      std::accumulate(files.begin(), files.end(), std::int64_t{0}, add_size) < CopyStore::kMaxRowBytes)
    return;
  const std::vector<std::string> directories = intact_repositories();
  std::map<std::string, std::vector<HashedFile>> hashed;
  FileOpener opener(workspace_);
  std::int64_t total = 0;
  for (const FoundFile* file : files) {
    if (stop.stop_requested()) throw Cancelled();
    const auto directory = std::ranges::find_if(directories, [&](std::string_view git) {
      return file->path.starts_with(git.substr(0, git.size() - std::string_view(".git").size()));
    });
    const std::int64_t size = file->status.size;
    if (directory == directories.end() || size > kMaxHashedBytes || total + size > kMaxTotalHashed) continue;
    const Fd input = opener.open(file->path);
    if (!input) continue;
    total += size;
    const std::string bytes = read_at(input, 0, size);
    hashed[*directory].push_back({file, sha256(bytes), blob_id(bytes)});
  }

  std::set<const FoundFile*> held;
  for (const auto& [directory, list] : hashed) {
    std::set<std::string> present;
    std::set<std::string> others;
    for (const auto& [file, digest, id] : list) {
      const bool is_loose =
          id.size() == kBlobIdSize &&
          known_.find(fmt::format("{}/objects/{}/{}", directory, id.substr(0, 2), id.substr(2))) != nullptr;
      (is_loose ? present : others).insert(id);
    }
    if (!others.empty()) {
      const GitObjects objects(workspace_.git(), workspace_.root() / directory, false, stop);
      present.merge(objects.present(others).value_or(std::set<std::string>()));
    }
    for (const auto& [file, digest, id] : list) {
      if (!present.contains(id)) continue;
      known_.set(file->path, {file->stamp,
                              {file->state.kind, file->state.permissions, digest},
                              fmt::format("{}{} {}", kGitHolder, id, directory)});
      held.insert(file);
    }
  }
  std::erase_if(files, [&](const FoundFile* file) { return held.contains(file); });
}

void GitHeldFiles::copy_out(const std::vector<StateChange>& changes) {
  std::map<std::string, std::map<std::string, std::string>> wanted;  // By git directory, from digest to id.
  for (const auto& [path, before, after] : changes) {
    const KnownFile* known = known_.find(path);
    const std::string_view directory = known == nullptr ? "" : holding_directory(known->holder);
    if (!directory.empty() && before.digest != after.digest && !copies_.has(before.digest))
      wanted[std::string(directory)][before.digest] = known->holder.substr(kGitHolder.size(), kBlobIdSize);
  }
  const auto copy_from = [&](const fs::path& git_directory, std::map<std::string, std::string>& blobs) {
    std::set<std::string> ids;
    for (const auto& [digest, id] : blobs) ids.insert(id);
    GitObjects(workspace_.git(), git_directory, false).read_blobs(ids, [&](std::string bytes) {
      const std::string digest = sha256(bytes);
      if (blobs.erase(digest) > 0) copies_.add(digest, std::move(bytes));
    });
  };
  for (auto& [directory, blobs] : wanted) {
    copy_from(workspace_.root() / directory, blobs);
    if (blobs.empty()) continue;
    const TemporaryDirectory rebuilt;  // The call has destroyed the repository too.
    rebuild_objects(directory, rebuilt.path());
    copy_from(rebuilt.path(), blobs);
  }
}

void GitHeldFiles::rebuild_objects(const std::string& git_directory, const fs::path& target) {
  const OpenDirectory top(target);
  const std::string prefix = git_directory + "/objects/";
  for (const auto& [path, file] : known_.all()) {
    if (!path.starts_with(prefix) || file.state.kind != FileState::Kind::file) continue;
    const fs::path place = path.substr(git_directory.size() + 1);
    const std::optional<OpenDirectory> directory = top.descend(place.parent_path(), /*make=*/true);
    if (!directory) throw_system_error("Cannot write in " + target.string());
    if (const auto copy = copies_.file_of(file.state.digest)) {
      directory->make_link(place.filename(), *copy);
    } else {
      copies_.write(file.state, *directory, place.filename());
    }
  }
}

bool damages_object(const std::string& path, const KnownFile* known, const KnownFile& now) {
  return known != nullptr && known->holder == holder::kStore && known->state.digest != now.state.digest &&
         now.state.has_content() && is_loose_object(path);
}

void GitHeldFiles::invalidate(const std::string& path) {
  const std::string directory = git_directory_of_object(path);
  if (directory.empty() || !invalidated_.insert(directory).second) return;
  for (const auto& [held, file] : known_.all()) {
    if (holding_directory(file.holder) == directory) known_.set(held, {file.stamp, file.state});
  }
}

}  // namespace automata
