#include "os/fd.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "automata/error.hpp"

namespace automata {

Fd::~Fd() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Fd Fd::duplicate() const { return Fd(::fcntl(descriptor_, F_DUPFD_CLOEXEC, 0)); }

Pipe::Pipe() {
  std::array<int, 2> ends{};
#ifdef __APPLE__
  if (::pipe(ends.data()) != 0) throw_system_error("Cannot make a pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
#else
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("Cannot make a pipe");
#endif
  read_end = Fd(ends[0]);
  write_end = Fd(ends[1]);
}

void throw_system_error(std::string_view what) {
  const int code = errno;
  const std::string_view remedy = code == ENOSPC || code == EDQUOT ? " Free some disk space, and try again."
                                  : code == EROFS ? " Make that disk writable, or use a directory on another."
                                                  : "";
  throw Error(fmt::format("{}: {}.{}", what, std::generic_category().message(code), remedy));
}

std::string read_some(int descriptor, std::size_t max_bytes) {
  std::string bytes(max_bytes, '\0');
  while (true) {
    const ssize_t size = ::read(descriptor, bytes.data(), max_bytes);
    if (size >= 0) {
      bytes.resize(size);
      return bytes;
    }
    if (errno != EINTR) throw_system_error("Cannot read");
  }
}

std::string read_up_to(int descriptor, std::size_t max_bytes) {
  constexpr std::size_t kMaxPiece = 256 << 10;
  std::string bytes;
  struct stat file{};
  // A string that grows holds its bytes twice for a moment.
  if (::fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
    bytes.reserve(std::min<std::size_t>(file.st_size, max_bytes));
  while (bytes.size() < max_bytes) {
    const std::size_t growing = std::clamp<std::size_t>(bytes.size(), 4096, kMaxPiece);
    const std::string piece = read_some(descriptor, std::min(max_bytes - bytes.size(), growing));
    if (piece.empty()) break;
    bytes += piece;
  }
  return bytes;
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t size = ::write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) throw_system_error(fmt::format("Cannot write {}", name));
    bytes.remove_prefix(std::max<ssize_t>(size, 0));
  }
}

void StopSignal::Wake::operator()() const {
  [[maybe_unused]] const auto written = ::write(descriptor, "!", 1);
}

}  // namespace automata
