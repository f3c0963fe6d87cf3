#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "automata/error.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace automata {

std::optional<std::string> read_file_head(const fs::path& file, std::size_t most) {
  const Fd input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) return std::nullopt;
  return read_up_to(input.get(), most);
}

std::string last_lines(const fs::path& file, std::size_t count) {
  constexpr off_t kTailBytes = 4096;
  const Fd input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) return "";
  ::lseek(input.get(), -kTailBytes, SEEK_END);  // Fails, and so stays at the start, in a shorter file.
  const std::string tail = read_up_to(input.get(), kTailBytes);
  const auto lines = split_lines(trim(tail));
  std::string result;
  for (std::size_t at = lines.size() - std::min(count, lines.size()); at < lines.size(); ++at)
    result += lines[at];
  return escape_invalid_utf8(result);
}

void replace_file_at(const Fd& folder, const std::string& name, std::string_view content,
                     std::optional<mode_t> mode) {
  struct stat old{};
  const bool existed =
      ::fstatat(folder.get(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode);
  if (existed && !mode) mode = old.st_mode;

  const std::string draft = ".automata-" + random_id(8);
  const Fd output(
      ::openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode ? 0600 : 0666));
  if (!output) throw_system_error("Cannot write " + name);
  try {
    write_all(output.get(), content, name);
    // Only root may give a file away, and only root would otherwise take it over.
    if (existed) [[maybe_unused]]
      const int kept = ::fchown(output.get(), old.st_uid, old.st_gid);
    if (mode) ::fchmod(output.get(), *mode & 07777);
    if (::renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()) != 0) {
      throw_system_error("Cannot write " + name);
    }
  } catch (const Error&) {
    ::unlinkat(folder.get(), draft.c_str(), 0);
    throw;
  }
}

void replace_file(const fs::path& file, std::string_view content) {
  const Fd folder(::open(fs::absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw_system_error("Cannot write " + file.string());
  replace_file_at(folder, file.filename(), content);
}

fs::path private_folder(const fs::path& folder) {
  std::error_code failure;
  if (fs::create_directories(folder, failure)) fs::permissions(folder, fs::perms::owner_all, failure);
  if (failure) throw Error(fmt::format("Cannot make the folder {}: {}.", folder.string(), failure.message()));
  return folder;
}

fs::path real_path(const fs::path& path) {
  std::error_code failure;
  fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
  if (failure) real = fs::absolute(path).lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Fd try_lock(const fs::path& file) {
  Fd lock(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) throw_system_error("Cannot open " + file.string());
  return ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Fd();
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "local-automata-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_system_error("Cannot make a temporary folder");
  path_ = real_path(pattern);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace automata
