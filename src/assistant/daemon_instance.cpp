#include "assistant/daemon_instance.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "automata/error.hpp"
#include "base/crypto.hpp"
#include "base/text.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/open_directory.hpp"

namespace automata {
namespace {

constexpr std::size_t kTokenLength = 32;  // Of 5 bits each.

std::string read_note(const std::string& name) {
  constexpr std::size_t kMaxBytes = 1024;
  return std::string(trim(read_file_head(data_directory() / name, kMaxBytes).value_or("")));
}

void write_note(const std::string& name, const std::string& text) {
  OpenDirectory(private_directory(data_directory())).write(name, text + "\n", S_IRUSR | S_IWUSR);
}

// Empty if it stays taken. Someone who only asks holds it for an instant.
Fd lock_soon(const std::string& name) {
  return wait_for_lock(private_directory(data_directory()) / name, {}, Seconds(0.2));
}

}  // namespace

DaemonInstance::DaemonInstance() : lock_(lock_soon("daemon.lock")) {
  if (!lock_) {
    throw Error(
        fmt::format("A daemon is already running for {}, at {}. Talk to it there or with `local-automata "
                    "join`, or stop it first.",
                    data_directory().string(), read_note("daemon.url")));
  }
  publish("");
}

void DaemonInstance::publish(const std::string& url) const {
  if (lock_) write_note("daemon.url", url);
}

std::optional<std::string> running_daemon_url() {
  return is_locked(data_directory() / "daemon.lock") ? std::optional(read_note("daemon.url")) : std::nullopt;
}

std::string access_token() {
  const Fd first_maker = lock_soon("token.lock");
  std::string token = read_note("token");
  return token.size() >= kTokenLength ? token : renew_access_token();
}

std::string renew_access_token() {
  std::string token = random_id(kTokenLength);
  write_note("token", token);
  return token;
}

}  // namespace automata
