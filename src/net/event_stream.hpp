#pragma once

#include <functional>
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

 private:
  void end_line();

  std::function<void(std::string_view)> on_data_;
  std::string line_;
  std::string data_;
  bool after_carriage_return_ = false;
};

}  // namespace automata
