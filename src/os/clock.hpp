#pragma once

#include <chrono>
#include <stop_token>
#include <string>

namespace automata {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Throws Cancelled as soon as the token is triggered.
void sleep_or_throw(Seconds duration, const std::stop_token& stop);

/// As sleep_or_throw, but returns false instead.
bool sleep_unless_stopped(Seconds duration, const std::stop_token& stop);

bool is_time_zone(const std::string& name);

/// `format` is strftime's. An empty `zone` is the system's.
std::string format_time(const std::string& format, std::chrono::system_clock::time_point time,
                        const std::string& zone);

/// ISO 8601, in UTC.
inline std::string iso_time(std::chrono::system_clock::time_point time) {
  return format_time("%Y-%m-%dT%H:%M:%SZ", time, "UTC");
}

/// Such as "Asia/Tokyo". Empty if it is unknown.
std::string system_zone_name();

}  // namespace automata
