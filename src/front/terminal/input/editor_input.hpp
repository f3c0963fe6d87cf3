#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>

#include "automata/settings.hpp"
#include "front/terminal/input/editor.hpp"
#include "front/terminal/input/input.hpp"
#include "front/terminal/input/keyboard.hpp"
#include "front/terminal/output/display.hpp"
#include "front/terminal/worker.hpp"
#include "media/source.hpp"

namespace automata::terminal {

/// The editor at the bottom of the screen, which takes keys also while a job runs.
class EditorInput final : public Input {
 public:
  EditorInput(const Settings& settings, Display& display, const std::stop_token& stop);
  ~EditorInput() override;

  /// Returns a blank line after Worker::wake.
  std::optional<std::string> next() override;
  void attend(const Job& job, const Steer& steer) override;
  void give_back(const std::string& message) override;

  /// As attend, for a job that only watches the work of another process. Ctrl-C calls `stop_work`, and to
  /// leave stops the job at once.
  void watch(const Job& job, const Steer& steer, std::function<void()> stop_work);

  /// Whether next() has nothing more to give.
  bool is_leaving() const { return leaving_ && waiting_.empty(); }

  void complete_paths_in(SearchDirectories directories) { directories_ = std::move(directories); }

  /// Through which a job asks its questions.
  Worker& worker() { return worker_; }

 private:
  struct OpenQuestion {
    std::string prompt;
    Editor answer;
  };

  void serve_job();
  void take_news(const Worker::News& news);
  void press_waiting_keys();
  void press(const Key& key);
  void press_in_message(const Key& key);
  void press_in_answer(const Key& key);
  void complete();
  void interrupt();
  void leave();
  void send(const std::string& message);
  void remember(const std::string& message);
  void close_question(bool yes);
  void refresh(const Lines& scrollback = {});

  Words words_;
  Ruler ruler_;
  Display& display_;
  std::optional<std::filesystem::path> history_file_;  ///< Empty once it has failed.
  Keyboard keyboard_;
  Editor editor_;
  std::string hint_;
  SearchDirectories directories_;
  std::vector<std::string> choices_;  ///< The paths that the last Tab could not choose among.
  std::optional<OpenQuestion> question_;
  bool busy_ = false;
  bool leaving_ = false;
  Steer steer_;
  std::function<void()> stop_work_;   ///< Empty unless the job only watches.
  std::deque<std::string> steering_;  ///< Given to steer_, and not yet seen by the model.
  std::deque<std::string> waiting_;   ///< For next().
  Worker worker_;
};

}  // namespace automata::terminal
