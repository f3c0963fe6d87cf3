#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace automata {

/// Reads server-sent events from bytes that arrive in any pieces.
class EventStream {
 public:
  explicit EventStream(std::function<void(std::string_view data)> on_data) : on_data_(std::move(on_data)) {}

  /// Throws Error when one event passes 16 MiB.
  void feed(std::string_view bytes);

  /// Delivers a last event that lacks its blank line.
  void finish();

  /// The type of the event that `on_data` is being given; empty if it has none.
  const std::string& type() const { return type_; }

  /// From where, and after how long, the server wants a broken stream resumed.
  const std::string& last_id() const { return last_id_; }
  std::optional<std::chrono::milliseconds> retry() const { return retry_; }

 private:
  void end_line();

  std::function<void(std::string_view)> on_data_;
  std::string line_;
  std::string data_;
  std::string type_;
  std::string id_;  ///< Takes effect when its event is complete.
  std::string last_id_;
  std::optional<std::chrono::milliseconds> retry_;
  bool is_first_line_ = true;
  bool after_carriage_return_ = false;
};

}  // namespace automata
