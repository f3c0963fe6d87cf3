#pragma once

#include <mutex>

#include "base/emotion.hpp"
#include "front/edge/link.hpp"
#include "front/edge/shared_state.hpp"

namespace automata::edge {

/// The model's side of one session: an agent with a short history of its own. For one thread.
class Dialogue {
 public:
  Dialogue(SharedState& shared, Link& link, std::vector<Tool> tools)
      : shared_(shared), link_(link), tools_(std::move(tools)) {}
  /// Hands the conversation to the archive.
  ~Dialogue();
  Dialogue(const Dialogue&) = delete;
  Dialogue& operator=(const Dialogue&) = delete;

  /// Has the server read the prompt. Only `session` stops the loading of a model, which the next turn needs.
  void warm_up(const std::stop_token& session, const std::stop_token& stop);

  /// Stores what the person has said at once, since it may wait long for its turn. From any thread.
  void keep_until_asked(const std::string& words);

  /// Does not throw. An image that cannot be used is left out, and the device is told. It may be empty.
  Outcome answer(const std::vector<std::string>& said, const std::string& image, const Listener& listener,
                 const std::stop_token& stop);
  /// Whether the last request got into the history.
  bool has_noted_request() const { return has_begun_; }

  /// Puts into the history what was said unasked, so that the person can answer it.
  void note_unasked(const std::string& text, Emotion emotion);

  /// What the model says of a frame, marks and all; empty unless that is news. It is asked apart from the
  /// history, and without tools, so a look that comes to nothing leaves no trace. Throws Error.
  std::string remark_on(const std::string& image, const std::stop_token& stop);

 private:
  Agent& agent();
  std::string id();
  void note_asked();
  void store_waiting();

  SharedState& shared_;
  Link& link_;
  const std::vector<Tool> tools_;
  std::mutex mutex_;  ///< For the next two.
  std::string id_;
  std::vector<std::string> waiting_;
  std::vector<std::string> asking_;  ///< Those of them that the turn under way brings.
  std::unique_ptr<Agent> agent_;
  Listener listener_;
  bool has_begun_ = false;
};

}  // namespace automata::edge
