#include "os/system_zone.hpp"

#include "os/clock.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {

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
