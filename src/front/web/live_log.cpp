#include "front/web/live_log.hpp"

#include "base/unicode.hpp"

namespace automata::web {
namespace {

// Each is true if `last` now stands for both.
template <class Last, class Next>
bool absorb(Last& /*last*/, const Next& /*next*/) {
  return false;
}

template <class Piece>
bool join_text(Piece& last, const Piece& next) {
  last.text += next.text;
  return true;
}

bool absorb(event::Text& last, const event::Text& next) { return join_text(last, next); }
bool absorb(event::Reasoning& last, const event::Reasoning& next) { return join_text(last, next); }

bool absorb(event::CallDraft& last, const event::CallDraft& next) {
  return last.name == next.name && join_text(last, next);
}

bool absorb(event::ToolOutput& last, const event::ToolOutput& next) {
  constexpr std::size_t kKept = std::size_t{64} << 10;
  if (last.id != next.id) return false;
  join_text(last, next);
  if (last.text.size() > 2 * kKept) last.text = std::string(utf8_tail(last.text, kKept));
  return true;
}

bool absorb(event::Prefill& last, const event::Prefill& next) {
  last = next;
  return true;
}

bool absorb(event::Preparing& last, const event::Preparing& next) {
  last = next;
  return true;
}

bool absorb(event::Nested& last, const event::Nested& next);

// Along the diagonal only: a visit of both would be compiled for every pair.
template <class Variant>
bool absorb_alike(Variant& last, const Variant& next) {
  return last.index() == next.index() &&
         std::visit([&]<class Kind>(Kind& kept) { return absorb(kept, std::get<Kind>(next)); }, last);
}

bool absorb(event::Nested& last, const event::Nested& next) {
  return last.id == next.id && absorb_alike(last.event, next.event);
}

}  // namespace

void LiveLog::add(const Event& happened) {
  if (events_.empty() || !absorb_alike(events_.back(), happened)) events_.push_back(happened);
}

}  // namespace automata::web
