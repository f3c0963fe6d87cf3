#include "front/terminal/worker.hpp"

#include <utility>

namespace automata::terminal {

void Worker::start(const Input::Job& job) {
  thread_ = std::jthread([this, job](const std::stop_token& stop) {
    try {
      job(stop);
    } catch (...) {
      thrown_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    news_.finished = true;
    ring();
  });
}

std::exception_ptr Worker::join() {
  if (thread_.joinable()) thread_.join();
  return std::exchange(thrown_, nullptr);
}

Worker::News Worker::take_news() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(rung_, false)) read_some(descriptor(), 1);
  return std::exchange(news_, {});
}

void Worker::answer(bool yes) {
  const std::scoped_lock lock(mutex_);
  if (news_.question_withdrawn) return;  // It must not count for a later question, not yet seen.
  answer_ = yes;
  answered_.notify_all();
}

bool Worker::ask(const Question& question, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  answer_.reset();
  news_.question = question;
  ring();
  if (answered_.wait(lock, stop, [&] { return answer_.has_value(); })) return *answer_;
  news_.question.reset();
  news_.question_withdrawn = true;
  ring();
  return false;
}

void Worker::report_steered(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  news_.steered.push_back(message);
  ring();
}

void Worker::wake() {
  const std::scoped_lock lock(mutex_);
  news_.woken = true;
  ring();
}

void Worker::ring() {
  if (!std::exchange(rung_, true)) write_all(bell_.write_end.get(), "!", "to a pipe");
}

}  // namespace automata::terminal
