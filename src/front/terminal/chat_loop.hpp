#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "automata/agent.hpp"
#include "front/terminal/commands.hpp"
#include "front/terminal/exit_status.hpp"
#include "front/terminal/input/attach_line.hpp"
#include "front/terminal/input/editor_input.hpp"
#include "front/terminal/input/line_input.hpp"

namespace automata::terminal {

/// Reads requests and commands until the person leaves. Where the conversation runs is up to the subclass.
class ChatLoop {
 public:
  virtual ~ChatLoop() = default;
  ChatLoop(const ChatLoop&) = delete;
  ChatLoop& operator=(const ChatLoop&) = delete;

  /// Returns the exit status. Throws Error or Cancelled.
  int run();

 protected:
  ChatLoop(const Settings& settings, const std::stop_token& stop);

  /// Connects, calls open_editor() and greets.
  virtual void start() = 0;
  virtual std::optional<std::string> next_typed() = 0;
  virtual SearchDirectories search_directories() const = 0;
  virtual void take_turns(AttachLine line) = 0;

  // The commands, each with what it prints.
  virtual Lines help() = 0;
  virtual Lines reset() = 0;
  virtual Lines compact() = 0;
  virtual Lines context() = 0;
  virtual std::optional<UndoReport> undo() = 0;
  virtual std::optional<UndoReport> redo() = 0;

  void open_editor();
  Input& input() { return editor_ ? static_cast<Input&>(*editor_) : lines_; }
  /// Empty if there is nobody to ask.
  Approver approver();
  void wait_for(const Phrase& doing, const Input::Job& job);
  void count_status(int status) { worst_ = worse_status(worst_, status); }

  const Settings& settings_;
  const Words words_;
  const std::stop_token stop_;
  Display display_;
  const bool has_editor_;
  std::optional<EditorInput> editor_;

 private:
  bool obey(const std::string& typed);
  void attach(std::string_view arguments);
  Lines carry_out(const Command& command);

  LineInput lines_{display_, words_, stop_};
  int worst_ = kExitDone;
};

}  // namespace automata::terminal
