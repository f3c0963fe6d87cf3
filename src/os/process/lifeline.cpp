#include "os/process/lifeline.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"

namespace automata {

Fd start_on_lifeline(const std::vector<std::string>& argv, const Environment& environment,
                     const fs::path& lifeline, const fs::path& log, Fd lock) {
  // In the background of a shell that exits at once, since the keeper may outlive us.
  constexpr auto kKeeper = R"((
    "$@" 3<&- &
    child=$!
    (read -r _ <&3; exec 3<&-; echo "no user is left"; kill "$child"; sleep 5; kill -s KILL 0) &
    exec 3<&-
    wait "$child"
    echo "exit status $?"
    kill -s KILL 0
  ) &)";
  fs::remove(lifeline);
  fs::remove(log);
  if (::mkfifo(lifeline.c_str(), 0600) != 0) throw_system_error("Cannot make " + lifeline.string());
  const Fd read_end(::open(lifeline.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  Fd hold = hold_lifeline(lifeline);
  if (!hold) throw_system_error("Cannot open " + lifeline.string());
  ::fcntl(read_end.get(), F_SETFL, 0);

  const Fd output = open_for_append(log);
  Launch launch{.argv = {"/bin/sh", "-c", kKeeper, "local-automata-keeper"},
                .environment = environment,
                .output = output.get(),
                .handed_over = {read_end.get(), lock.get()}};
  launch.argv.insert(launch.argv.end(), argv.begin(), argv.end());
  Process(launch).release();
  return hold;
}

bool ended_by_itself(const fs::path& log) {
  return contains(last_lines(log, 1), "exit status") && !contains(last_lines(log, 200), "no user is left");
}

Fd hold_lifeline(const fs::path& lifeline) {
  return Fd(::open(lifeline.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
}

}  // namespace automata
