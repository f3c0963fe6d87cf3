#include <algorithm>
#include <set>
#include <vector>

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

// A model that loops in code may indent each copy differently.
class UnindentedWatch {
 public:
  explicit UnindentedWatch(std::size_t min_bytes) : watch_(min_bytes) {}

  void add(std::string_view piece) {
    std::string kept;
    for (const char letter : piece) {
      if (is_at_line_start_ && (letter == ' ' || letter == '\t')) continue;
      is_at_line_start_ = letter == '\n';
      kept += letter;
    }
    watch_.add(kept);
  }

 private:
  RepetitionWatch watch_;
  bool is_at_line_start_ = true;
};

// Short calls in a loop take thousands of tokens to show in the text, and need not keep their order.
class RepeatedCallWatch {
 public:
  void add(const event::CallDraft& piece) {
    if (piece.call >= std::ssize(calls_)) {
      if (!calls_.empty()) count(calls_.back());
      calls_.resize(piece.call + 1);
    }
    calls_[piece.call].name = piece.name;
    calls_[piece.call].text += piece.text;
  }

 private:
  void count(const event::CallDraft& call) {
    constexpr int kRepeatsInRow = 8;
    // A server may begin all of the calls before it ends any.
    const bool is_repeat = trim(call.text).ends_with('}') && !seen_.emplace(call.name, call.text).second;
    repeats_ = is_repeat ? repeats_ + 1 : 0;
    if (repeats_ == kRepeatsInRow) throw Repeating();
  }

  std::vector<event::CallDraft> calls_;
  std::set<std::pair<std::string, std::string>> seen_;
  int repeats_ = 0;
};

struct Watches {
  UnindentedWatch prose{1000};
  RepetitionWatch arguments{4000};  // Files may well hold rows that are alike.
  RepeatedCallWatch calls;
};

Reply complete_watched(const Model& inner, const Request& request, const Listener& notify,
                       const std::stop_token& stop) {
  Watches watches;
  const auto watched = [&](const Event& event) {
    notify(event);
    std::visit(Overloaded{[&](const event::Text& piece) { watches.prose.add(piece.text); },
                          [&](const event::Reasoning& piece) { watches.prose.add(piece.text); },
                          [&](const event::CallDraft& piece) {
                            watches.arguments.add(piece.text);
                            watches.calls.add(piece);
                          },
                          [&](const event::ReplyDiscarded&) { watches = Watches(); }, [](const auto&) {}},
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

Reply complete_without_endless_blanks(const Model& inner, const Request& request, const Listener& notify,
                                      const std::stop_token& stop) {
  constexpr std::size_t kMaxBlanks = 2000;
  std::size_t blanks = 0;
  const auto add = [&](std::string_view piece) {
    blanks = trim(piece).empty() ? blanks + piece.size() : 0;
    if (blanks > kMaxBlanks) throw Repeating();
  };
  const auto watched = [&](const Event& event) {
    notify(event);
    if (const auto* words = std::get_if<event::Text>(&event)) add(words->text);
    if (const auto* thought = std::get_if<event::Reasoning>(&event)) add(thought->text);
  };
  return inner(request, watched, stop);
}

}  // namespace

Model with_runaway_guard(Model inner) { return std::bind_front(complete_watched, std::move(inner)); }

Model with_blank_watch(Model inner) {
  return std::bind_front(complete_without_endless_blanks, std::move(inner));
}

}  // namespace automata
