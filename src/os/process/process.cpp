#include "os/process/process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <thread>

#include "os/fd.hpp"

namespace automata {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// A helper such as ripgrep starts in the project, where an empty or relative entry would find a planted
// library.
Environment inherited_environment() {
  Environment variables = current_environment();
  if (const auto found = variables.find("LD_LIBRARY_PATH"); found != variables.end())
    found->second = directories_outside(found->second, {});
  return variables;
}

void close_on_exec_from(int first) {
#ifdef SYS_close_range
  constexpr unsigned kCloseOnExec = 1U << 2;
  if (::syscall(SYS_close_range, first, ~0U, kCloseOnExec) == 0) return;
#endif
  for (int descriptor = first; descriptor < 4096; ++descriptor) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

// Only async-signal-safe calls from here on. Returns only on failure.
void become_child(const Launch& launch, const std::vector<Fd>& slots, char** argv, char** environment) {
  if (!launch.keeps_terminal) ::setsid();
  for (int number = 1; number < NSIG; ++number) ::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  if (launch.directory >= 0 && ::fchdir(launch.directory) != 0) return;
  if (launch.confine && !launch.confine()) return;
  int target = 0;
  for (const Fd& slot : slots) {
    if (::dup2(slot.get(), target++) < 0) return;
  }
  close_on_exec_from(target);
  ::execve(argv[0], argv, environment);
}

// A copy above the numbers that the child's descriptors will take, so that no dup2 overwrites another.
Fd out_of_the_way(int descriptor) { return Fd(::fcntl(descriptor, F_DUPFD_CLOEXEC, 10)); }

void reap(pid_t id) {
  while (::waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

// `timeout` and a shell's job control move their children to other groups of the same session.
void kill_session(pid_t leader) {
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(::opendir("/proc"), ::closedir);
  if (!processes) return;
  while (const dirent* entry = ::readdir(processes.get())) {
    const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (id > 0 && ::getsid(id) == leader) ::kill(id, SIGKILL);
  }
}

bool readable_now(int descriptor) {
  pollfd watched{descriptor, POLLIN, 0};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace

Process::Process(const Launch& launch) {
  std::vector<std::string> arguments = launch.argv;
  std::vector<std::string> variables;
  for (const auto& [name, value] : launch.environment ? *launch.environment : inherited_environment()) {
    variables.emplace_back(name).append("=").append(value);
  }
  std::vector<char*> argv = pointers_to(arguments);
  std::vector<char*> environment = pointers_to(variables);

  const Fd null(::open("/dev/null", O_RDWR | O_CLOEXEC));
  std::vector<int> sources = {launch.input, launch.output, launch.errors};
  sources.insert(sources.end(), launch.handed_over.begin(), launch.handed_over.end());
  std::vector<Fd> slots;
  slots.reserve(sources.size());
  for (const int source : sources) slots.push_back(out_of_the_way(source < 0 ? null.get() : source));

  Pipe failure;
  failure.write_end = out_of_the_way(failure.write_end.get());
  id_ = ::fork();
  if (id_ == 0) {
    become_child(launch, slots, argv.data(), environment.data());
    const int cause = errno;
    [[maybe_unused]] const auto written = ::write(failure.write_end.get(), &cause, sizeof cause);
    ::_exit(127);
  }
  if (id_ < 0) throw_system_error("Cannot start " + launch.argv.front());
  failure.write_end = {};
  if (const std::string cause = read_some(failure.read_end.get(), sizeof(int)); !cause.empty()) {
    reap(id_);
    std::memcpy(&errno, cause.data(), cause.size());
    throw_system_error("Cannot start " + launch.argv.front());
  }
}

Process::~Process() {
  if (id_ <= 0) return;
  // Not reaped yet, so the id cannot belong to anyone else.
  ::kill(-id_, SIGKILL);
  ::kill(id_, SIGKILL);
  kill_session(id_);
  reap(id_);
}

std::optional<int> Process::status() const {
  siginfo_t info{};
  if (::waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0)
    throw_system_error("Lost a child process");
  if (info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

void Process::terminate() const {
  if (id_ > 0) ::kill(-id_, SIGTERM);
}

void Process::release() { reap(std::exchange(id_, -1)); }

RunResult run_process(Launch launch, const RunLimits& limits,
                      const std::function<bool(std::string_view)>& on_output) {
  using End = RunResult::End;
  Pipe output;
  launch.output = output.write_end.get();
  if (launch.errors < 0) launch.errors = launch.output;
  const Process child(launch);
  output.write_end = {};

  const StopSignal stopped(limits.stop);
  const Stopwatch running;
  // A pipe holds at most this much, so more after the exit comes from a process left in the background.
  std::ptrdiff_t left_to_drain = 1 << 20;
  Seconds nap(50e-6);
  while (true) {
    const std::optional<int> status = child.status();
    if (status && (!output.read_end || left_to_drain < 0 || !readable_now(output.read_end.get()))) {
      return {End::exited, *status};
    }
    if (limits.stop.stop_requested()) return {End::cancelled};
    if (!status && limits.timeout && running.elapsed() > *limits.timeout) return {End::timed_out};
    if (!output.read_end) {  // The exit usually follows the end of output within microseconds.
      std::this_thread::sleep_for(nap = std::min(nap * 1.5, Seconds(0.02)));
      continue;
    }
    std::array watched{pollfd{output.read_end.get(), POLLIN, 0}, pollfd{stopped.descriptor(), POLLIN, 0}};
    if (::poll(watched.data(), watched.size(), 20) <= 0 || watched[0].revents == 0) continue;
    const std::string piece = read_some(output.read_end.get());
    if (status) left_to_drain -= std::ssize(piece);
    if (piece.empty()) {
      output.read_end = {};
    } else if (!on_output(piece)) {
      return {End::abandoned};
    }
  }
}

RunResult run_tethered(Launch launch, const RunLimits& limits,
                       const std::function<bool(std::string_view)>& on_output) {
  // The kernel closes our end of the pipe however we die, and the watcher then kills the group.
  constexpr auto kScript = R"(( (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-)";
  const Pipe lifeline;
  launch.handed_over = {lifeline.read_end.get()};
  launch.argv.insert(launch.argv.begin(), {"/bin/sh", "-c", kScript, "sh"});
  return run_process(std::move(launch), limits, on_output);
}

Captured capture(std::vector<std::string> argv, const RunLimits& limits) {
  Captured captured;
  captured.result = run_process({.argv = std::move(argv)}, limits, [&](std::string_view piece) {
    if (captured.output.size() < std::size_t{64} * 1024) captured.output += piece;
    return true;
  });
  return captured;
}

}  // namespace automata
