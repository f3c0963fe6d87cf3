#include "actions.hpp"

#include "os/machine.hpp"

namespace automata {

// From where the program is now, so that a prefix can be chosen when installing, or moved afterwards.
std::filesystem::path installed_provision_script() {
  const std::filesystem::path program = own_program();
  const std::filesystem::path script =
      (program.parent_path() / AUTOMATA_DATA_FROM_PROGRAM / "scripts/provision").lexically_normal();
  std::error_code unreadable;
  return program.is_absolute() && exists(script, unreadable) ? script : "";
}

}  // namespace automata
