#include "os/open_directory.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>

#include "automata/error.hpp"
#include "base/digest.hpp"
#include "os/drafts.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace automata {
namespace {

constexpr int kDirectoryFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000LL + time.tv_nsec; }

FileStatus::Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileStatus::Kind::file;
  if (S_ISDIR(mode)) return FileStatus::Kind::directory;
  return S_ISLNK(mode) ? FileStatus::Kind::link : FileStatus::Kind::special;
}

}  // namespace

OpenDirectory::OpenDirectory(const std::filesystem::path& path)
    : directory_(::open(path.c_str(), kDirectoryFlags)) {
  if (!directory_) throw_system_error("Cannot open the directory " + path.string());
}

std::optional<OpenDirectory> OpenDirectory::enter(const std::string& name) const {
  Fd inner(::openat(descriptor(), name.c_str(), kDirectoryFlags | O_NOFOLLOW));
  if (!inner) return std::nullopt;
  return OpenDirectory(std::move(inner));
}

std::optional<OpenDirectory> OpenDirectory::descend(const std::filesystem::path& path, bool make) const {
  std::optional<OpenDirectory> directory = OpenDirectory(directory_.duplicate());
  for (const std::filesystem::path& name : path) {
    if (make && !directory->make_directory(name) && errno != EEXIST && !directory->status(name))
      return std::nullopt;
    directory = directory->enter(name);
    if (!directory) break;
  }
  return directory;
}

std::optional<FileStatus> OpenDirectory::status(const std::string& name) const {
  struct stat found{};
  if (::fstatat(descriptor(), name.c_str(), &found, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  return FileStatus{.kind = kind_of(found.st_mode),
                    .permissions = static_cast<mode_t>(found.st_mode & 07777),
                    .size = found.st_size,
                    .inode = found.st_ino,
                    .modified_ns = nanoseconds(found.st_mtim),
                    .changed_ns = nanoseconds(found.st_ctim)};
}

std::vector<std::string> OpenDirectory::names() const {
  const int opened = ::openat(descriptor(), ".", kDirectoryFlags);
  if (opened < 0 && errno == EACCES) return {};
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opened < 0 ? nullptr : ::fdopendir(opened), ::closedir);
  if (!listing) throw_system_error("Cannot list a directory");
  std::vector<std::string> found;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") found.emplace_back(name);
  }
  std::ranges::sort(found);
  return found;
}

std::string OpenDirectory::link_target(const std::string& name) const {
  std::string target(PATH_MAX, '\0');
  target.resize(std::max<ssize_t>(::readlinkat(descriptor(), name.c_str(), target.data(), target.size()), 0));
  return target;
}

Fd OpenDirectory::open_file(const std::string& name) const {
  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  Fd file(::openat(descriptor(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat found{};
  if (file && (::fstat(file.get(), &found) != 0 || !S_ISREG(found.st_mode))) {
    file = {};
    errno = EINVAL;
  }
  return file;
}

bool OpenDirectory::may_write(const std::string& name) const {
  return ::faccessat(descriptor(), name.c_str(), W_OK, 0) == 0;
}

void OpenDirectory::write(const std::string& name, std::string_view content,
                          std::optional<mode_t> permissions) const {
  struct stat old{};
  const bool existed =
      ::fstatat(descriptor(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);
  if (existed && !permissions) permissions = old.st_mode & 07777;

  const std::string draft = std::string(kDraftPrefix) + random_id(8);
  const Fd output(::openat(descriptor(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           permissions ? 0600 : 0666));
  if (!output) throw_system_error("Cannot write " + name);
  ::flock(output.get(), LOCK_EX);
  try {
    write_all(output.get(), content, name);
    // Only root may give a file away, and only root would otherwise take it over.
    [[maybe_unused]] const bool kept = existed && ::fchown(output.get(), old.st_uid, old.st_gid) == 0;
    if (permissions) ::fchmod(output.get(), *permissions);
    if (!rename(draft, name)) throw_system_error("Cannot write " + name);
  } catch (const Error&) {
    remove(draft);
    throw;
  }
}

bool OpenDirectory::make_directory(const std::string& name) const {
  return ::mkdirat(descriptor(), name.c_str(), 0777) == 0;
}

bool OpenDirectory::set_permissions(mode_t permissions) const {
  return ::fchmod(descriptor(), permissions) == 0;
}

bool OpenDirectory::set_permissions(const std::string& name, mode_t permissions) const {
  return ::fchmodat(descriptor(), name.c_str(), permissions, AT_SYMLINK_NOFOLLOW) == 0;
}

bool OpenDirectory::make_link(const std::string& name, const std::string& target) const {
  return ::symlinkat(target.c_str(), descriptor(), name.c_str()) == 0;
}

bool OpenDirectory::rename(const std::string& from, const std::string& to) const {
  return move(from, *this, to);
}

bool OpenDirectory::move(const std::string& from, const OpenDirectory& directory,
                         const std::string& to) const {
  return ::renameat(descriptor(), from.c_str(), directory.descriptor(), to.c_str()) == 0;
}

bool OpenDirectory::hard_link(const std::string& from, const OpenDirectory& directory,
                              const std::string& to) const {
  return ::linkat(descriptor(), from.c_str(), directory.descriptor(), to.c_str(), 0) == 0;
}

bool OpenDirectory::remove(const std::string& name) const {
  return ::unlinkat(descriptor(), name.c_str(), 0) == 0 ||
         ::unlinkat(descriptor(), name.c_str(), AT_REMOVEDIR) == 0;
}

std::string read_at(const Fd& file, std::int64_t offset, std::size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::max<ssize_t>(::pread(file.get(), bytes.data(), most, offset), 0));
  return bytes;
}

}  // namespace automata
