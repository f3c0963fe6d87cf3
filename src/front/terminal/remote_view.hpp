#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "front/terminal/output/display.hpp"
#include "front/terminal/output/recall.hpp"

namespace automata::terminal {

/// Shows a conversation that others take part in. A scrollback cannot be replaced, so of each snapshot it
/// shows only what the person has not seen. For one thread at a time.
class RemoteView {
 public:
  RemoteView(const Settings& settings, Display& display)
      : settings_(settings), words_(settings.language), display_(display) {}

  void catch_up(const std::vector<Event>& events, bool is_busy);
  void show(const Event& happened);
  /// The conversation begins anew.
  void forget() { told_turn_ = open_turn_ = 0; }

  // What the person did here is on the screen already.
  void expect_request(std::optional<std::string> text) { own_request_ = std::move(text); }
  void expect_undo(bool expected) { is_own_undo_ = expected; }

  /// The last that the person has seen; 0 for none.
  std::int64_t last_turn() const { return told_turn_; }
  /// By the last reply's count.
  int tokens_used() const { return tokens_used_; }

 private:
  void show_unseen(std::span<const PastExchange> exchanges);
  void begin_turn(const event::TurnStarted& turn);
  void count_tokens(const Event& happened);
  void print_apart(const Lines& lines);

  const Settings& settings_;
  const Words words_;
  Display& display_;
  bool is_new_ = true;
  std::int64_t told_turn_ = 0;  ///< The last that was shown to its end.
  std::int64_t open_turn_ = 0;  ///< The last that was begun.
  std::set<std::string> told_keys_;
  std::optional<std::string> own_request_;
  bool is_own_undo_ = false;
  bool is_step_ = true;
  int tokens_used_ = 0;
};

}  // namespace automata::terminal
