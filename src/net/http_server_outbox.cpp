#include "net/http_server_outbox.hpp"

#include <utility>

namespace automata {

bool HttpOutbox::put(std::string_view bytes, State then) {
  std::unique_lock lock(mutex_);
  if (then == State::open && std::this_thread::get_id() != server_thread_)
    room_.wait(lock, [&] { return !wake_ || unsent_.bytes.size() < terms_.backlog_bytes; });
  return add(bytes, then);
}

bool HttpOutbox::put_unless_behind(std::string_view bytes, std::size_t most_unsent) {
  const std::scoped_lock lock(mutex_);
  return unsent_.bytes.size() < most_unsent && add(bytes, State::open);
}

bool HttpOutbox::add(std::string_view bytes, State then) {
  if (!wake_ || unsent_.state != State::open) return false;
  if (unsent_.bytes.empty()) wake_();  // Under the lock, so that the server cannot end meanwhile.
  unsent_.bytes += bytes;
  unsent_.state = then;
  return true;
}

HttpOutbox::Batch HttpOutbox::take() {
  const std::scoped_lock lock(mutex_);
  room_.notify_all();
  return {std::exchange(unsent_.bytes, {}), unsent_.state};
}

void HttpOutbox::close() {
  {
    const std::scoped_lock lock(mutex_);
    wake_ = nullptr;
  }
  hang_up_.request_stop();
  room_.notify_all();
}

}  // namespace automata
