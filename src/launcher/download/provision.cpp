#include "launcher/download/provision.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "launcher/engine_flags.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"

namespace automata {

// The script shows its own progress, and may need the terminal for sudo.
fs::path run_provision(const fs::path& script, const std::vector<std::string>& what,
                       const std::vector<fs::path>& writable, const std::stop_token& stop) {
  Launch launch{
      .argv = {script}, .environment = environment_outside(writable), .errors = 2, .keeps_terminal = true};
  launch.argv.insert(launch.argv.end(), what.begin(), what.end());
  std::string printed;
  const RunResult run = run_process(launch, {.stop = stop}, [&](std::string_view piece) {
    printed += piece;
    return true;
  });
  if (run.end == RunResult::End::cancelled || stop.stop_requested()) throw Cancelled();
  if (!run.succeeded())
    throw Error(fmt::format("`provision {}` failed; the lines above say why.", fmt::join(what, " ")));
  return trim(printed);
}

}  // namespace automata
