#include "front/terminal/input/editor_input.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "front/terminal/commands.hpp"
#include "front/terminal/input/attach_line.hpp"
#include "front/terminal/input/history.hpp"
#include "front/terminal/output/reports.hpp"
#include "front/terminal/questions.hpp"
#include "os/environment.hpp"

namespace automata::terminal {

EditorInput::EditorInput(const Settings& settings, Display& display, const std::stop_token& stop)
    : words_(settings.language),
      ruler_{settings.ambiguous_width},
      display_(display),
      history_file_(data_directory() / "history"),
      keyboard_(stop),
      editor_(ruler_, load_history(*history_file_)) {}

EditorInput::~EditorInput() { display_.set_entry(std::nullopt); }

std::optional<std::string> EditorInput::next() {
  while (waiting_.empty()) {
    if (leaving_) return std::nullopt;
    refresh();
    keyboard_.wait(worker_.descriptor());
    press_waiting_keys();
    if (worker_.take_news().woken && waiting_.empty() && !leaving_) return "";
  }
  std::string message = std::move(waiting_.front());
  waiting_.pop_front();
  refresh(request_lines(message, words_));
  return message;
}

void EditorInput::attend(const Job& job, const Steer& steer) { watch(job, steer, nullptr); }

void EditorInput::watch(const Job& job, const Steer& steer, std::function<void()> stop_work) {
  steer_ = steer;
  stop_work_ = std::move(stop_work);
  busy_ = true;
  worker_.start(job);
  try {
    serve_job();
  } catch (...) {
    // The job refers to our caller's variables, so it has to end first.
    worker_.interrupt();
    worker_.join();
    throw;
  }
  steer_ = nullptr;
  stop_work_ = nullptr;
  steering_.clear();
  refresh();
  if (const std::exception_ptr thrown = worker_.join()) std::rethrow_exception(thrown);
}

void EditorInput::give_back(const std::string& message) {
  editor_.replace(editor_.text().empty() ? message : message + "\n" + editor_.text());
}

void EditorInput::serve_job() {
  while (busy_) {
    refresh();
    keyboard_.wait(worker_.descriptor());
    press_waiting_keys();
    take_news(worker_.take_news());
  }
}

void EditorInput::take_news(const Worker::News& news) {
  for (const std::string& steered : news.steered) {
    std::erase_if(steering_, [&](const std::string& message) { return contains(steered, trim(message)); });
  }
  if (news.question_withdrawn) question_.reset();
  if (news.question) {
    // What was typed before the question was on the screen belongs to the message.
    keyboard_.catch_up();
    press_waiting_keys();
    question_ = OpenQuestion{question_prompt(*news.question, words_), Editor(ruler_)};
    hint_.clear();
    refresh(question_lines(*news.question, words_));
  }
  if (news.finished) busy_ = false;
}

void EditorInput::press_waiting_keys() {
  // Keys that follow a message are for the time after it has started its turn.
  while (busy_ || (waiting_.empty() && !leaving_)) {
    const std::optional<Key> key = keyboard_.take();
    if (!key) break;
    press(*key);
  }
}

void EditorInput::press(const Key& key) {
  hint_.clear();
  choices_.clear();
  if (key.kind == Key::Kind::interrupt) {
    interrupt();
  } else if (key.kind == Key::Kind::suspend) {
    display_.step_aside([&] { keyboard_.suspend_process(); });
  } else if (key.kind == Key::Kind::clear_screen) {
    display_.clear_screen();
  } else if (question_) {
    press_in_answer(key);
  } else {
    press_in_message(key);
  }
}

void EditorInput::press_in_message(const Key& key) {
  if (key.kind == Key::Kind::tab) {
    complete();
  } else if (key.kind == Key::Kind::erase_or_leave && editor_.text().empty()) {
    leave();
  } else {
    const Editor::Result result = editor_.press(key, display_.columns());
    if (result == Editor::Result::too_long) hint_ = words_(phrase::kTooLong);
    if (result == Editor::Result::submitted) send(editor_.take());
  }
}

void EditorInput::press_in_answer(const Key& key) {
  if (key.kind == Key::Kind::erase_or_leave && question_->answer.text().empty()) {
    close_question(false);
  } else if (question_->answer.press(key, display_.columns()) == Editor::Result::submitted) {
    if (const std::optional<bool> yes = parse_yes_or_no(question_->answer.take())) {
      close_question(*yes);
    } else {
      hint_ = words_(phrase::kYesOrNo);
    }
  }
}

void EditorInput::complete() {
  constexpr std::size_t kMostChoices = 100;
  const std::string& text = editor_.text();
  if (!matching_commands(text).empty()) return editor_.replace(complete_command(text));
  PathCompletion completion = complete_path(text.substr(0, editor_.caret()), directories_);
  editor_.press({Key::Kind::paste, completion.text.substr(editor_.caret())}, display_.columns());
  choices_ = std::move(completion.choices);
  choices_.resize(std::min(choices_.size(), kMostChoices));
}

void EditorInput::interrupt() {
  if (!busy_) {
    if (editor_.take().empty()) hint_ = words_(phrase::kHowToLeave);
    return;
  }
  display_.stopping();
  stop_work_ ? stop_work_() : worker_.interrupt();
  if (question_) close_question(false);
  leaving_ = false;
  waiting_.clear();  // They were meant for after a turn that ran to its end. History has them.
}

void EditorInput::leave() {
  leaving_ = true;
  if (stop_work_) {
    waiting_.clear();
    worker_.interrupt();
  } else if (busy_) {
    hint_ = words_(phrase::kLeavingAfterTurn);
  }
}

void EditorInput::send(const std::string& message) {
  const Command::Kind kind = parse_command(message).kind;
  if (kind == Command::Kind::blank) return;
  leaving_ = false;
  remember(message);
  if (stop_work_ && kind == Command::Kind::exit) {
    leave();
  } else if (steer_ && kind == Command::Kind::message) {
    steering_.push_back(message);
    steer_(message);
  } else {
    waiting_.push_back(message);
  }
}

void EditorInput::remember(const std::string& message) {
  editor_.remember(message);
  try {
    if (history_file_) add_to_history(*history_file_, message);
  } catch (const Error& error) {
    history_file_.reset();
    display_.show(
        event::Notice{event::Notice::Level::warning, words_(phrase::kHistoryNotSaved, error.what())});
  }
}

void EditorInput::close_question(bool yes) {
  const Line record = Line(question_->prompt + " ").add(words_(yes ? phrase::kYes : phrase::kNo), kBold);
  question_.reset();
  refresh({record});
  worker_.answer(yes);
}

void EditorInput::refresh(const Lines& scrollback) {
  const Editor& editor = question_ ? question_->answer : editor_;
  Entry entry{.text = editor.text(), .caret = editor.caret(), .is_answer = question_.has_value()};
  for (const auto* queue : {&steering_, &waiting_}) {
    for (const std::string& message : *queue) {
      entry.above.push_back(Line("  " + words_(phrase::kQueued, abridged(message, 400)), kDim).clip());
    }
  }
  if (question_) entry.above.emplace_back(question_->prompt, kBold);
  const std::vector<std::string> choices = choices_.empty() ? matching_commands(editor.text()) : choices_;
  if (!hint_.empty()) {
    entry.below.push_back(Line("  " + hint_, kYellow).wrap_words("  "));
  } else if (!question_ && !choices.empty()) {
    entry.below.push_back(Line(fmt::format("  {}", fmt::join(choices, "  ")), kDim).clip());
  }
  display_.set_entry(std::move(entry), scrollback);
}

}  // namespace automata::terminal
