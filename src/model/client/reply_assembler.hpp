#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"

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

}  // namespace automata
