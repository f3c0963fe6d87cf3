#include "os/open_directory.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <memory>

#include "automata/error.hpp"
#include "base/crypto.hpp"

#ifdef __APPLE__
#include <sys/clonefile.h>
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#else
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

namespace automata {
namespace {

constexpr std::string_view kDraftPrefix = ".automata-draft-";
constexpr int kDirectoryFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000LL + time.tv_nsec; }

FileStatus::Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileStatus::Kind::file;
  if (S_ISDIR(mode)) return FileStatus::Kind::directory;
  return S_ISLNK(mode) ? FileStatus::Kind::link : FileStatus::Kind::special;
}

// A temporary file that replaces `name` in one step, or else is removed. It is locked while it is written.
class DraftFile {
 public:
  DraftFile(const OpenDirectory& directory, std::string name)
      : directory_(directory), name_(std::move(name)) {}
  ~DraftFile() {
    if (file_) directory_.remove(draft_name_);
  }
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  const Fd& file() const { return file_; }

  void create(mode_t permissions) {
    adopt(Fd(::openat(directory_.descriptor(), draft_name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      permissions)));
  }

  // In place of create(). False, and the file is empty, if the disk has no reflinks.
  bool create_reflink(const Fd& source) {
#ifdef __APPLE__
    if (::fclonefileat(source.get(), directory_.descriptor(), draft_name_.c_str(), 0) != 0) {
      create(0600);
      return false;
    }
    directory_.set_permissions(draft_name_, 0600);
    adopt(directory_.open_file(draft_name_));
    return true;
#else
    create(0600);
    return ::ioctl(file_.get(), FICLONE, source.get()) == 0;
#endif
  }

  void commit() {
    if (!directory_.rename(draft_name_, name_)) throw_system_error("Cannot write " + name_);
    file_ = {};
  }

 private:
  void adopt(Fd file) {
    if (!file) throw_system_error("Cannot write " + name_);
    file_ = std::move(file);
    ::flock(file_.get(), LOCK_EX);
  }

  const OpenDirectory& directory_;
  std::string name_;
  std::string draft_name_ = std::string(kDraftPrefix) + random_id(8);
  Fd file_;
};

void copy_bytes(const Fd& source, const Fd& target, const std::string& name, const std::stop_token& stop) {
  std::string piece(std::size_t{1} << 20, '\0');
  for (off_t offset = 0;;) {
    if (stop.stop_requested()) throw Cancelled();
    const ssize_t size = ::pread(source.get(), piece.data(), piece.size(), offset);
    if (size < 0) throw_system_error("Cannot copy " + name);
    if (size == 0) return;
    write_all(target.get(), std::string_view(piece).substr(0, size), name);
    offset += size;
  }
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

  DraftFile draft(*this, name);
  draft.create(permissions ? 0600 : 0666);
  const int output = draft.file().get();
  write_all(output, content, name);
  // Only root may give a file away, and only root would otherwise take it over.
  [[maybe_unused]] const bool kept = existed && ::fchown(output, old.st_uid, old.st_gid) == 0;
  if (permissions) ::fchmod(output, *permissions);
  draft.commit();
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

std::string read_at(const Fd& file, std::int64_t offset, std::size_t max_bytes) {
  std::string bytes(max_bytes, '\0');
  bytes.resize(std::max<ssize_t>(::pread(file.get(), bytes.data(), max_bytes, offset), 0));
  return bytes;
}

bool copy_file(const Fd& source, const OpenDirectory& directory, const std::string& name,
               const CopyOptions& options) {
  DraftFile draft(directory, name);
  if (!draft.create_reflink(source)) {
    if (options.only_reflink) return false;
    copy_bytes(source, draft.file(), name, options.stop);
  }
  ::fchmod(draft.file().get(), options.permissions);
  constexpr std::int64_t kSecond = 1'000'000'000;
  const timespec now{0, UTIME_NOW};
  const timespec given{options.modified_ns / kSecond, options.modified_ns % kSecond};
  const std::array times{now, options.modified_ns > 0 ? given : now};
  ::futimens(draft.file().get(), times.data());
  draft.commit();
  return true;
}

bool sweep_if_draft(const OpenDirectory& directory, const std::string& name) {
  if (!name.starts_with(kDraftPrefix)) return false;
  const Fd draft = directory.open_file(name);
  if (!draft) return false;
  if (::flock(draft.get(), LOCK_SH | LOCK_NB) == 0) directory.remove(name);
  return true;
}

}  // namespace automata
