#include "model/client/priority_lock.hpp"

#include <fmt/format.h>

#include <thread>

#include "net/url.hpp"
#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr Seconds kPollInterval{0.02};

fs::path lock_of_server(const std::string& base_url, std::string_view purpose) {
  const Url url = parse_url(base_url).value_or(Url());
  return private_directory(private_directory(data_directory()) / "open") /
         fmt::format("{}_{}.{}", url.is_loopback() ? "localhost" : url.host, url.port, purpose);
}

// Each claim moves it, so that even a turn between two polls is noticed.
fs::file_time_type last_claim(const fs::path& lock) {
  std::error_code missing;
  return fs::last_write_time(lock, missing);
}

// One turn is often followed by the next at once, and a request between them would cost the cache.
fs::file_time_type wait_until_idle(const fs::path& lock, const std::stop_token& stop) {
  constexpr Seconds kIdleTime{2};
  while (true) {
    const fs::file_time_type claimed = last_claim(lock);
    if (!is_locked(lock)) return claimed;
    sleep_or_throw(kIdleTime, stop);
  }
}

}  // namespace

PriorityLock::PriorityLock(const std::string& base_url, bool is_claimed) {
  if (!is_claimed) return;
  const fs::path file = lock_of_server(base_url, "turn");
  lock_ = lock_shared(file);
  fs::last_write_time(file, fs::file_time_type::clock::now());
}

Model giving_way(Model inner, const std::string& base_url) {
  return [inner = std::move(inner), lock = lock_of_server(base_url, "turn")](
             const Request& request, const Listener& notify, const std::stop_token& stop) {
    while (true) {
      const fs::file_time_type claimed = wait_until_idle(lock, stop);
      if (request.is_outdated && request.is_outdated()) return Reply();
      std::stop_source attempt;
      const std::stop_callback pass_on(stop, [&] { attempt.request_stop(); });
      const std::jthread watcher([&](const std::stop_token& over) {
        while (sleep_unless_stopped(kPollInterval, over)) {
          if (last_claim(lock) != claimed) attempt.request_stop();
        }
      });
      try {
        return inner(request, notify, attempt.get_token());
      } catch (const Cancelled&) {
        if (stop.stop_requested()) throw;
        notify(event::ReplyDiscarded{"It gave way to a user's turn."});
      }
    }
  };
}

Model one_at_a_time(Model inner, const std::string& base_url) {
  return [inner = std::move(inner), file = lock_of_server(base_url, "request")](
             const Request& request, const Listener& notify, const std::stop_token& stop) {
    const Fd lock = wait_for_lock(file, stop);
    return inner(request, notify, stop);
  };
}

}  // namespace automata
