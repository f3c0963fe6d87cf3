#include "model/calls/time_line.hpp"

#include <algorithm>
#include <cctype>

#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

enum class TimeLine { absent, undecided, whole };

// Moves past the line and the blank space after it, if it is whole. The model may have changed the digits.
TimeLine skip_time_line(std::string_view& text) {
  constexpr std::size_t kLongestTime = 14;
  // The day as the preface has it, with "@" for a letter and "0" for a digit.
  static const std::string kShape = prompt("preface.time", fmt::arg("time", "@@@ 0000-00-00"));
  const auto without_blanks = [](std::string_view rest) {
    return rest.substr(std::min(rest.find_first_not_of(" \r\n"), rest.size()));
  };
  std::string_view rest = without_blanks(text);
  for (const char wanted : kShape) {
    if (rest.empty()) return TimeLine::undecided;
    const auto byte = static_cast<unsigned char>(rest.front());
    if (wanted == '@'   ? std::isalpha(byte) == 0
        : wanted == '0' ? std::isdigit(byte) == 0
                        : wanted != rest.front())
      return TimeLine::absent;
    rest.remove_prefix(1);
  }
  const std::string_view line = first_line(rest);
  const auto is_of_time = [](unsigned char byte) { return std::islower(byte) == 0 && byte < 0x80; };
  if (line.size() > kLongestTime || !std::ranges::all_of(line, is_of_time)) return TimeLine::absent;
  text = without_blanks(rest.substr(line.size()));
  return TimeLine::whole;
}

// Holds text back for as long as it may be that line and no more.
class TimeLineScreen {
 public:
  explicit TimeLineScreen(const Listener& notify) : notify_(&notify) {}

  void feed(std::string_view piece) {
    if (is_open_) return (*notify_)(event::Text{std::string(piece)});
    held_ += piece;
    std::string_view rest = held_;
    if (skip_time_line(rest) == TimeLine::undecided || rest.empty()) return;
    is_open_ = true;
    (*notify_)(event::Text{std::string(rest)});
  }

  void finish(Message& message) {
    std::string_view rest = message.text;
    if (skip_time_line(rest) == TimeLine::whole && (!rest.empty() || !message.calls.empty())) {
      message.text = std::string(rest);
    } else if (!is_open_ && !held_.empty()) {
      (*notify_)(event::Text{held_});
    }
  }

 private:
  const Listener* notify_;
  std::string held_;
  bool is_open_ = false;
};

}  // namespace

Model without_time_line(Model inner) {
  return [inner = std::move(inner)](const Request& request, const Listener& notify,
                                    const std::stop_token& stop) {
    TimeLineScreen screen(notify);
    Reply reply = inner(request, feeding(screen, [&] { return TimeLineScreen(notify); }, notify), stop);
    screen.finish(reply.message);
    return reply;
  };
}

}  // namespace automata
