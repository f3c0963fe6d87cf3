#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "automata/events.hpp"
#include "front/terminal/input/input.hpp"
#include "os/fd.hpp"

namespace automata::terminal {

/// Runs one job at a time on a thread of its own, and carries its news to the thread that reads the keys.
class Worker {
 public:
  struct News {
    std::vector<std::string> steered;
    std::optional<Question> question;
    bool question_withdrawn = false;
    bool finished = false;
    bool woken = false;
  };

  // For the thread that reads the keys.
  void start(const Input::Job& job);
  void interrupt() { thread_.request_stop(); }
  /// Waits for the job's end, and returns what it threw.
  std::exception_ptr join();
  /// Readable when there is news.
  int descriptor() const { return bell_.read_end.get(); }
  News take_news();
  void answer(bool yes);

  // For the job.
  bool ask(const Question& question, const std::stop_token& stop);
  void report_steered(const std::string& message);

  /// For any thread: there is work to watch.
  void wake();

 private:
  void ring();

  std::mutex mutex_;
  std::condition_variable_any answered_;
  News news_;
  std::optional<bool> answer_;
  Pipe bell_;
  bool rung_ = false;
  std::exception_ptr thrown_;
  std::jthread thread_;
};

}  // namespace automata::terminal
