#include "os/clock.hpp"

#include <cctz/time_zone.h>

#include <condition_variable>
#include <mutex>

#include "automata/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {

bool sleep_unless_stopped(Seconds duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

void sleep_or_throw(Seconds duration, const std::stop_token& stop) {
  if (!sleep_unless_stopped(duration, stop)) throw Cancelled();
}

bool is_time_zone(const std::string& name) {
  cctz::time_zone zone;
  return cctz::load_time_zone(name, &zone);
}

std::string format_time(const std::string& format, std::chrono::system_clock::time_point time,
                        const std::string& zone) {
  cctz::time_zone loaded;
  if (zone.empty() || !cctz::load_time_zone(zone, &loaded)) loaded = cctz::local_time_zone();
  return cctz::format(format, time, loaded);
}

std::string system_zone_name() {
  constexpr std::string_view kDirectory = "zoneinfo/";
  std::string name = environment_variable("TZ");
  if (name.starts_with(':')) name.erase(0, 1);
  if (name.empty()) name = "/etc/localtime";
  std::error_code no_link;
  if (name.starts_with('/') && name.find(kDirectory) == std::string::npos)
    name = fs::read_symlink(name, no_link);
  if (const std::size_t at = name.rfind(kDirectory); at != std::string::npos)
    name.erase(0, at + kDirectory.size());
  return !name.empty() && is_time_zone(name) ? name : "";
}

}  // namespace automata
