#include "os/file_copy.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/clonefile.h>
#else
#include <linux/fs.h>
#include <sys/ioctl.h>
#endif

#include <array>

#include "automata/error.hpp"
#include "base/digest.hpp"
#include "os/drafts.hpp"

namespace automata {
namespace {

struct DraftCopy {
  Fd file;
  bool is_reflink = false;
};

DraftCopy begin_copy(const Fd& source, const OpenDirectory& directory, const std::string& draft) {
  const auto create = [&] {
    return Fd(::openat(directory.descriptor(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  };
#ifdef __APPLE__
  if (::fclonefileat(source.get(), directory.descriptor(), draft.c_str(), 0) != 0) return {create()};
  directory.set_permissions(draft, 0600);
  return {directory.open_file(draft), true};
#else
  DraftCopy copy{create()};
  copy.is_reflink = copy.file && ::ioctl(copy.file.get(), FICLONE, source.get()) == 0;
  return copy;
#endif
}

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

bool copy_file(const Fd& source, const OpenDirectory& directory, const std::string& name,
               const CopyOptions& options) {
  const std::string draft = std::string(kDraftPrefix) + random_id(8);
  const DraftCopy copy = begin_copy(source, directory, draft);
  if (!copy.file) throw_system_error("Cannot write " + name);
  if (!copy.is_reflink && options.only_reflink) {
    directory.remove(draft);
    return false;
  }
  ::flock(copy.file.get(), LOCK_EX);
  try {
    if (!copy.is_reflink) copy_bytes(source, copy.file, name, options.stop);
    ::fchmod(copy.file.get(), options.permissions);
    constexpr std::int64_t kSecond = 1'000'000'000;
    const timespec now{0, UTIME_NOW};
    const timespec given{options.modified_ns / kSecond, options.modified_ns % kSecond};
    const std::array times{now, options.modified_ns > 0 ? given : now};
    ::futimens(copy.file.get(), times.data());
    if (!directory.rename(draft, name)) throw_system_error("Cannot write " + name);
  } catch (const std::exception&) {
    directory.remove(draft);
    throw;
  }
  return true;
}

}  // namespace automata
