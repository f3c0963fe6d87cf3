#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "automata/events.hpp"
#include "automata/settings.hpp"
#include "front/terminal/output/live_region.hpp"
#include "front/terminal/output/status.hpp"
#include "front/terminal/output/transcript.hpp"
#include "os/tty.hpp"

namespace automata::terminal {

struct DisplayOptions {
  int descriptor = kStdout;
  bool may_be_live = true;
  bool show_reply = true;
};

/// What the user is typing, with the lines around it.
struct Entry {
  Lines above;
  std::string text;
  std::size_t caret = 0;
  Lines below;
  bool is_answer = false;  ///< Nothing is running while a question waits, so there is no status.
};

/// One stream of output: a scrollback, and on a terminal a live region below it.
/// Any thread may call it. A failed write is not thrown, but kept for failure().
class Display {
 public:
  Display(const Settings& settings, const DisplayOptions& options);
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  void show(const Event& event);
  void print(const Lines& lines);
  /// A blank line, unless the last one is.
  void gap();
  /// The terminal's bell.
  void ring();

  // These change the status line where no event does.
  void begin(const Phrase& doing);
  void begin_if_idle(const Phrase& doing);
  void stopping();
  void rest();

  /// Changes the entry, and in the same frame prints `lines`.
  void set_entry(std::optional<Entry> entry, const Lines& lines = {});
  void clear_screen();

  /// Takes the live region off the screen while `action` uses the terminal. It must not call us.
  void step_aside(const std::function<void()>& action);

  bool is_live() const { return live_; }
  int columns() const { return terminal_size(descriptor_).columns; }
  std::optional<std::string> failure() const;

 private:
  void tick(const std::stop_token& stop);
  void draw(const Lines& scrollback = {});
  Frame compose(TerminalSize size);
  const Frame& entry_frame(TerminalSize room);
  void write(const std::string& bytes);

  const int descriptor_;
  const bool live_;
  const bool debug_;
  const Ruler ruler_;
  const Stopwatch clock_;

  mutable std::mutex mutex_;
  Transcript transcript_;
  Status status_;
  LiveRegion region_;
  std::optional<Entry> entry_;
  // Laying out a long paste for every frame would be slow.
  Frame entry_frame_;
  std::optional<TerminalSize> entry_room_;
  Seconds drawn_at_{};
  bool ends_blank_ = true;
  std::optional<std::string> failure_;
  std::jthread ticker_;
};

}  // namespace automata::terminal
