#include "signals.hpp"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "front/terminal/entry_points.hpp"

namespace automata {

Signals::Signals() {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t ending;
  sigemptyset(&ending);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&ending, number);
  pthread_sigmask(SIG_BLOCK, &ending, nullptr);
  waiter_ = std::jthread([this, ending](const std::stop_token& closing) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point first;
    for (int number = 0; sigwait(&ending, &number) == 0 && !closing.stop_requested();) {
      // A shell and a terminal often send the same signal twice, which is not the user insisting.
      if (source_.request_stop()) first = Clock::now();
      if (Clock::now() - first > std::chrono::seconds(1)) std::_Exit(terminal::kExitInterrupted);
    }
  });
}

Signals::~Signals() {
  waiter_.request_stop();
  pthread_kill(waiter_.native_handle(), SIGHUP);
}

}  // namespace automata
