#pragma once

#include <string>
#include <string_view>

#include "model/client/reply_assembler.hpp"
#include "net/event_stream.hpp"

namespace automata {

/// Reads a response as a stream of events or as one JSON value: by what comes, not by what was asked for.
class ResponseReader {
 public:
  explicit ResponseReader(const Listener& notify) : assembler_(notify) {}
  ResponseReader(const ResponseReader&) = delete;
  ResponseReader& operator=(const ResponseReader&) = delete;

  ReplyAssembler& assembler() { return assembler_; }

  /// Throws Error, or one of server_errors.hpp.
  void feed(std::string_view bytes);

  /// False when the response stops before the reply does.
  bool finish();

 private:
  bool take_json(std::string_view text);
  void take_event(std::string_view data);

  ReplyAssembler assembler_;
  EventStream events_{[this](std::string_view data) { take_event(data); }};
  std::string whole_;
  std::size_t size_ = 0;
  std::optional<char> first_byte_;  ///< That is not blank.
  bool done_ = false;
};

}  // namespace automata
