#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "automata/agent.hpp"
#include "front/web/feed.hpp"
#include "front/web/profiles.hpp"
#include "front/web/room_state.hpp"
#include "front/web/unsent_posts.hpp"

namespace automata::web {

/// What all rooms share. Its functions are called on their threads, with no lock held.
struct House {
  const Profiles& profiles;
  std::vector<Tool> tools;
  Listener trace;                 ///< May be empty.
  std::function<void()> on_work;  ///< A turn begins or ends.
  std::function<void(const std::string& id, const Json& question)> on_question;
};

/// One conversation, shared by all its clients. Its jobs run one after another, on a thread that it has only
/// while there are any, and between them the conversation is free for a terminal to open.
/// Every method may be called from any thread. Those that refuse throw HttpError.
class Room {
 public:
  Room(std::string id, std::string profile, const House& house);
  ~Room();
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  const std::string& id() const { return id_; }
  const std::string& profile() const { return profile_; }

  /// Starts a turn, or steers the one under way. One with a `key` that was seen before is ignored.
  void send(Post post, const std::string& key);
  /// Waits for a turn of its own, and for its end.
  Outcome chat(Post post);
  /// With no `turn`, a refused post comes before the last turn.
  void retry(std::int64_t turn);
  /// Sets aside the posts that were still waiting, and returns them as `state` has them.
  Json stop();
  void answer(const std::string& question, bool yes);

  // Of a post that was refused or set aside. Each refuses if it has been sent or discarded since.
  Post unsent(const std::string& id);
  void resend(const std::string& id);
  void discard(const std::string& id);

  // These refuse while a turn is under way, and wait for their own end.
  std::optional<UndoReport> undo(std::int64_t turn);
  std::optional<UndoReport> redo(std::int64_t turn);
  bool compact();
  void erase();

  /// Waits for any turn under way.
  void announce(const event::Announcement& said, const std::stop_token& stop);

  /// Runs `work` on the feed, under our lock.
  void with_feed(const std::function<void(Feed&)>& work);

  struct Activity {
    bool is_busy = false;    ///< With a turn or a summary.
    bool is_in_use = false;  ///< By any job, a client, or a refused post that may be sent again.
    bool has_agent = false;
    Seconds idle{0};
    std::optional<Seconds> since_turn;
  };
  Activity activity();

  /// Frees the agent, with its MCP servers, unless it is at work. The next job makes a new one.
  void drop_agent();

  /// Stops the job under way, drops the others, and takes no more.
  void close();

 private:
  struct Job {
    enum class Kind { message, chat, retry, summary, chore };
    Kind kind = Kind::chore;
    Post post;
    std::int64_t turn = 0;                              ///< That a retry names.
    std::function<void(const std::stop_token&)> chore;  ///< Of a summary too.
    std::promise<Outcome> done;

    bool is_turn() const { return kind != Kind::summary && kind != Kind::chore; }
  };

  // With the lock held.
  std::future<Outcome> enqueue(Job job);
  bool is_busy() const;
  void refuse_if_busy() const;
  void refuse_if_full() const;
  void tell_state();

  // With the lock held, too: room_unsent.cpp.
  void take_up_unsent();
  /// Writes to the disk all that has not reached the model.
  void keep_unsent(const Post* added = nullptr);
  void set_aside(Post post);
  void set_refused_aside();
  void drop_repeats_of(const Post& post);
  Post& find_unsent(const std::string& id);
  Post take_unsent(const std::string& id);

  void perform(Job::Kind kind, std::function<void(const std::stop_token&)> chore);
  std::optional<UndoReport> rewind(std::string_view action,
                                   const std::function<std::optional<UndoReport>(Agent&)>& step);

  // On the room's own thread: room_work.cpp.
  void work();
  Outcome do_job(Job& job, const std::stop_token& stop);
  Outcome take_turn(Job& job, const std::stop_token& stop);
  RetryOptions retry_options(const Job& job);
  void after_turn(Job& job, const Outcome& outcome, bool no_server);
  Agent& agent(const std::stop_token& stop);
  Agent& connected_agent(const std::stop_token& stop);
  void observe(const Event& happened);
  bool ask(const Question& question, const std::stop_token& stop);

  const std::string id_;
  const std::string profile_;
  const House& house_;

  std::mutex mutex_;
  std::condition_variable_any answered_;
  Feed feed_;
  std::list<Job> jobs_;     ///< The first is under way.
  std::stop_source stop_;   ///< Of the job under way.
  bool has_begun_ = false;  ///< The turn under way is stored, or has been refused.
  bool is_steerable_ = false;
  bool is_closed_ = false;
  std::vector<Post> steering_;
  std::deque<std::string> seen_keys_;
  std::optional<RefusedPost> refused_;
  std::vector<Post> set_aside_;  ///< Stopped, or refused and passed over. The person decides on each.
  UnsentPosts unsent_;
  std::optional<OpenQuestion> question_;
  Stopwatch idle_;
  std::optional<Stopwatch> since_turn_;
  std::unique_ptr<Agent> agent_;
  std::jthread worker_;
};

}  // namespace automata::web
