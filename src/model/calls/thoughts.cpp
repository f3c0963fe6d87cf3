#include <array>
#include <span>

#include "base/text.hpp"
#include "model/calls/markers.hpp"
#include "model/calls/recovery.hpp"

namespace automata {
namespace {

constexpr auto kOpeners =
    std::to_array<std::string_view>({"<think>", "<thinking>", "[THINK]", "<|channel>thought",
                                     "<|channel|>analysis<|message|>", "<|START_THINKING|>", "<seed:think>"});
constexpr auto kClosers = std::to_array<std::string_view>(
    {"</think>", "</thinking>", "[/THINK]", "<channel|>", "<|end|>", "<|END_THINKING|>", "</seed:think>"});
// A template may have opened the thought itself.
constexpr auto kLoneClosers = std::to_array<std::string_view>({"</think>", "</thinking>"});
// gpt-oss with its special tokens stripped: "analysis", the thought, and then this.
constexpr std::string_view kStrippedOpener = "analysis";
constexpr auto kStrippedClosers =
    std::to_array<std::string_view>({"assistantfinal", "</think>", "</thinking>"});
// What gpt-oss writes before its answer.
constexpr auto kPreambles =
    std::to_array<std::string_view>({" ", "\n", "\r", "<|start|>assistant", "<|channel|>final<|message|>",
                                     "<|channel|>commentary<|message|>"});
constexpr auto kEndings = std::to_array<std::string_view>({"<|return|>", "<|end|>", "<|start|>assistant"});

class ThoughtSplitter {
 public:
  explicit ThoughtSplitter(Listener notify) : notify_(std::move(notify)) {}

  void feed(std::string_view piece, bool last = false) {
    pending_ += piece;
    std::string_view rest = pending_;
    while (!rest.empty() && advance(rest, last)) {
    }
    pending_ = std::string(rest);
    flush();
  }

  /// The server has kept the reasoning apart, so a closing tag in the text is only text.
  void reasoning_came_apart() { may_close_ = false; }

  void finish(Reply& reply) {
    feed("", /*last=*/true);
    if (state_ == State::thinking && reply.stop == Reply::Stop::finished && reply.message.calls.empty()) {
      // Never closed, so this is all the answer that there is.
      notify_(event::ReplyDiscarded{});
      answer_ = trim(std::exchange(thought_, ""));
      flush();
    }
    reply.message.reasoning += trim(thought_);
    reply.message.text = answer_;
  }

 private:
  enum class State { before, thinking, answering };

  // False when more text is needed to decide.
  bool advance(std::string_view& rest, bool last) {
    const auto undecided = [&](Markers markers) { return !last && could_become_marker(rest, markers); };
    if (state_ == State::before) {
      if (consume_marker(rest, kPreambles)) return true;
      if (undecided(kPreambles) || undecided(kOpeners)) return false;
      state_ = consume_marker(rest, kOpeners) ? State::thinking : State::answering;
      if (state_ == State::answering && (rest.starts_with('{') || rest.starts_with('['))) begin_call();
      return true;
    }
    const Markers closers = current_closers();
    // Within a thought, a stray backtick must not hide a closer that stands on its own line.
    if (!code_.quoted() || (state_ == State::thinking && code_.at_line_start())) {
      if (undecided(closers) || undecided(kEndings) || (!in_call_ && undecided(call_openers()))) return false;
      if (consume_marker(rest, closers)) {
        end_thought();
        return true;
      }
      if (!in_call_ && consume_marker(rest, kEndings)) return true;
      if (std::string_view ahead = rest;
          state_ == State::answering && consume_marker(ahead, call_openers())) {
        begin_call();
      }
    }
    code_.add(rest.front());
    (state_ == State::thinking ? thought_ : answer_) += rest.front();
    rest.remove_prefix(1);
    return true;
  }

  Markers current_closers() const {
    if (state_ == State::thinking) return kClosers;
    if (!may_close_) return {};
    return answer_.starts_with(kStrippedOpener) ? Markers(kStrippedClosers) : Markers(kLoneClosers);
  }

  // A tag in a call's arguments is data.
  void begin_call() {
    in_call_ = true;
    may_close_ = false;
  }

  void end_thought() {
    if (state_ == State::answering) {
      if (answer_shown_ > 0) notify_(event::ReplyDiscarded{});
      std::string_view thought = answer_;
      consume(thought, kStrippedOpener);
      thought_ += thought;
      answer_.clear();
      answer_shown_ = 0;
    }
    state_ = State::before;
    may_close_ = false;
    code_ = {};
  }

  void flush() {
    if (thought_.size() > thought_shown_) notify_(event::Reasoning{thought_.substr(thought_shown_)});
    if (answer_.size() > answer_shown_) notify_(event::Text{answer_.substr(answer_shown_)});
    thought_shown_ = thought_.size();
    answer_shown_ = answer_.size();
  }

  Listener notify_;
  State state_ = State::before;
  bool may_close_ = true;
  bool in_call_ = false;
  CodeTracker code_;
  std::string pending_;
  std::string thought_;
  std::string answer_;
  std::size_t thought_shown_ = 0;
  std::size_t answer_shown_ = 0;
};

}  // namespace

Model with_thoughts_apart(Model inner) {
  return [inner = std::move(inner)](const Request& request, const Listener& notify,
                                    const std::stop_token& stop) {
    ThoughtSplitter splitter(notify);
    const Listener fed = feeding(splitter, [&] { return ThoughtSplitter(notify); }, notify);
    const auto split = [&](const Event& event) {
      if (std::holds_alternative<event::Reasoning>(event)) splitter.reasoning_came_apart();
      fed(event);
    };
    Reply reply = inner(request, split, stop);
    splitter.finish(reply);
    return reply;
  };
}

}  // namespace automata
