#include <algorithm>
#include <set>

#include "base/json.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "model/calls/recovery.hpp"

namespace automata {
namespace {

struct Repeating : std::exception {};

// Whether the text ends in at least three copies of one passage, which together take `min_bytes`.
bool ends_in_repetition(std::string_view text, std::size_t min_bytes) {
  constexpr std::size_t kCopies = 3;
  constexpr std::size_t kLongestPassage = 2000;
  for (std::size_t period = 1; period <= kLongestPassage; ++period) {
    const std::size_t span = std::max(min_bytes, period * kCopies);
    if (span > text.size()) return false;
    const std::string_view tail = text.substr(text.size() - span);
    if (tail.substr(period) == tail.substr(0, span - period)) return true;
  }
  return false;
}

class RepetitionWatch {
 public:
  explicit RepetitionWatch(std::size_t min_bytes) : min_bytes_(min_bytes) {}

  void add(std::string_view piece) {
    constexpr std::size_t kCheckEvery = 64;
    // A large piece is a finished reply, and cutting that short would save nothing.
    const bool due =
        piece.size() < min_bytes_ / 2 && text_.size() % kCheckEvery + piece.size() >= kCheckEvery;
    text_ += piece;
    if (due && ends_in_repetition(text_, min_bytes_)) throw Repeating();
  }

 private:
  std::string text_;
  std::size_t min_bytes_;
};

// Short calls in a loop take thousands of tokens to show in the text, and need not keep their order.
class RepeatedCallWatch {
 public:
  void add(const event::CallDraft& piece) {
    constexpr std::size_t kLongestCall = 8000;  // It is parsed anew at each brace.
    constexpr int kRepeatsInRow = 8;
    if (std::exchange(name_, piece.name) != piece.name) arguments_.clear();
    arguments_ += piece.text;
    if (arguments_.size() > kLongestCall || !trim(piece.text).ends_with('}')) return;
    const std::optional<Json> whole = parse_json(arguments_);
    if (!whole) return;
    arguments_.clear();
    repeats_ = seen_.insert(name_ + dump(*whole)).second ? 0 : repeats_ + 1;
    if (repeats_ == kRepeatsInRow) throw Repeating();
  }

 private:
  std::string name_;
  std::string arguments_;
  std::set<std::string> seen_;
  int repeats_ = 0;
};

Reply complete_watched(const Model& inner, const Request& request, const Listener& notify,
                       const std::stop_token& stop) {
  constexpr std::size_t kProseLimit = 1000;
  constexpr std::size_t kCallLimit = 4000;  // Files may well hold rows that are alike.
  RepetitionWatch prose(kProseLimit);
  RepetitionWatch call(kCallLimit);
  RepeatedCallWatch calls;
  const auto watched = [&](const Event& event) {
    notify(event);
    std::visit(Overloaded{[&](const event::Text& piece) { prose.add(piece.text); },
                          [&](const event::CallDraft& piece) {
                            call.add(piece.text);
                            calls.add(piece);
                          },
                          [&](const event::Reasoning& piece) { prose.add(piece.text); },
                          [&](const event::ReplyDiscarded&) {
                            prose = RepetitionWatch(kProseLimit);
                            call = RepetitionWatch(kCallLimit);
                            calls = {};
                          },
                          [](const auto&) {}},
               event);
  };
  try {
    Reply reply = inner(request, watched, stop);
    if (reply.stop != Reply::Stop::length || request.max_tokens != request.guide.max_tokens) return reply;
    notify(event::ReplyDiscarded{"The model wrote far more than the change should take."});
    return {.stop = Reply::Stop::runaway};
  } catch (const Repeating&) {
    notify(event::ReplyDiscarded{"The model kept repeating itself."});
    return {.stop = Reply::Stop::runaway};
  }
}

}  // namespace

Model with_runaway_guard(Model inner) { return std::bind_front(complete_watched, std::move(inner)); }

}  // namespace automata
