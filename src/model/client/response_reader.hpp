#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "net/event_stream.hpp"

namespace automata {

/// Builds a reply from the chunks of a stream, or from one whole completion, however loosely the server keeps
/// to the format.
class ReplyAssembler {
 public:
  explicit ReplyAssembler(Listener notify) : notify_(std::move(notify)) {}

  /// Throws what throw_server_error does if the chunk is an error.
  void add(const Json& chunk);

  bool has_output() const { return has_output_; }
  bool has_finish_reason() const { return !finish_reason_.empty(); }
  /// The name of the last call so far; empty if there is none.
  std::string last_call() const { return drafts_.empty() ? "" : drafts_.back().name; }

  Reply finish(bool repair);

 private:
  struct CallDraft {
    Json index;
    std::string id;
    std::string name;
    std::string arguments;
  };

  void add_delta(const Json& delta);
  void add_call(const Json& piece, bool first_in_list);
  CallDraft* draft_continued_by(const CallDraft& piece, bool first_in_list);
  void drop_repeated_drafts();
  void add_counts(const Json& chunk);

  Listener notify_;
  Reply reply_;
  std::vector<CallDraft> drafts_;
  std::string finish_reason_;
  bool has_output_ = false;
};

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
