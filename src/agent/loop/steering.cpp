#include "agent/loop/hooks.hpp"

namespace automata {

void Inbox::add(std::string message) {
  const std::scoped_lock lock(mutex_);
  messages_.push_back(std::move(message));
}

std::vector<std::string> Inbox::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(messages_, {});
}

void Steering::after_step(const Reply& /*reply*/) {
  for (const std::string& message : inbox_.take()) {
    conversation_.append(entry::Note{message, /*from_person=*/true});
    notify_(event::Steered{message});
  }
}

}  // namespace automata
