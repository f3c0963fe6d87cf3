#pragma once

#include <map>
#include <memory>
#include <shared_mutex>

#include "front/web/room.hpp"

namespace automata::web {

/// The conversations that are in use. It frees what has lain idle, and notices what other processes store.
/// Every method may be called from any thread.
class Rooms {
 public:
  /// `usual_id` is the conversation of those who name none. It need not be stored yet.
  Rooms(const Profiles& profiles, std::string usual_id, std::vector<Tool> tools, Listener trace);
  ~Rooms();
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;

  const std::string& usual_id() const { return usual_id_; }

  std::shared_ptr<Room> create(const std::string& profile);
  /// Refuses with 404.
  std::shared_ptr<Room> find(const std::string& id);
  /// As find, for a new turn. Refuses with 429 if too many are at work.
  std::shared_ptr<Room> find_for_work(const std::string& id);
  void erase(const std::string& id);

  std::vector<std::shared_ptr<Room>> busy_ones();

  /// Opens a client's event stream, and tells it of the questions that wait in other conversations.
  /// `id` is empty for one that looks at none. The rest is as in Feed::join.
  void join(const std::string& id, const std::function<HttpReply()>& take_reply, int last);
  void tell_all(const Json& event);
  void tell_list_changed() { tell_all({{"type", "conversations_changed"}}); }

  /// Triggered when the first turn begins.
  std::stop_token first_turn() const { return first_turn_.get_token(); }
  /// Triggered by close().
  std::stop_token closing() const { return closing_.get_token(); }

  /// Stops all work, and waits for that.
  void close();

 private:
  std::shared_ptr<Room> add(const std::string& id, const std::string& profile);
  std::vector<std::shared_ptr<Room>> all();
  void for_each_audience(const std::function<void(Audience&)>& work, const std::string& except = "");
  void note_work();
  std::vector<Json> questions_outside(const std::string& id);
  void tell_of_question(const std::string& id, const Json& question);
  void keep_house();
  void follow_store();
  void free_idle();

  const House house_;
  const std::string usual_id_;
  std::stop_source first_turn_;
  std::stop_source closing_;
  /// Keeps a question from being told while a client is half joined. Taken before any other lock.
  std::shared_mutex joining_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Room>> rooms_;
  Audience lobby_;
  std::optional<Database> store_;  ///< The housekeeper's, while anyone is watching.
  std::int64_t store_version_ = 0;
  std::jthread housekeeper_;
};

}  // namespace automata::web
