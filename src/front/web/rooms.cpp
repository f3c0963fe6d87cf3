#include "front/web/rooms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "front/web/router.hpp"
#include "os/heap.hpp"
#include "store/store.hpp"

namespace automata::web {
namespace {

Json question_elsewhere(const std::string& id, const Json& question) {
  return {{"type", "question_elsewhere"}, {"conversation", id}, {"question", question}};
}

}  // namespace

Rooms::Rooms(const Profiles& profiles, std::string usual_id, std::vector<Tool> tools, Listener trace)
    : house_{profiles, std::move(tools), std::move(trace), std::bind_front(&Rooms::note_work, this),
             std::bind_front(&Rooms::tell_of_question, this)},
      usual_id_(std::move(usual_id)),
      housekeeper_([this] { keep_house(); }) {}

Rooms::~Rooms() { close(); }

void Rooms::close() {
  closing_.request_stop();
  housekeeper_ = {};
  for (const auto& room : all()) room->close();
}

std::shared_ptr<Room> Rooms::add(const std::string& id, const std::string& profile) {
  constexpr std::size_t kMostRooms = 10000;
  const std::scoped_lock lock(mutex_);
  if (closing_.stop_requested()) throw Cancelled();
  if (const auto known = rooms_.find(id); known != rooms_.end()) return known->second;
  if (rooms_.size() >= kMostRooms && id != usual_id_)
    throw HttpError(429, fmt::format("{} conversations are open. Try again in some minutes.", kMostRooms));
  return rooms_[id] = std::make_shared<Room>(id, profile, house_);
}

std::shared_ptr<Room> Rooms::create(const std::string& profile) { return add(random_id(8), profile); }

std::shared_ptr<Room> Rooms::find(const std::string& id) {
  if (id == usual_id_) return add(id, house_.profiles.first().profile);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = rooms_.find(id); known != rooms_.end()) return known->second;
  }
  if (const std::optional<ConversationInfo> stored = find_conversation(id)) return add(id, stored->profile);
  if (const std::optional<UnsentPosts::Left> left = UnsentPosts::left_in(id)) return add(id, left->profile);
  throw HttpError(404, "There is no such conversation. Start a new one.");
}

std::shared_ptr<Room> Rooms::find_for_work(const std::string& id) {
  constexpr std::size_t kMostAtWork = 16;
  std::shared_ptr<Room> room = find(id);
  if (!room->activity().is_busy && busy_ones().size() >= kMostAtWork)
    throw HttpError(429, fmt::format("{} conversations are at work. Wait for one, or stop it.", kMostAtWork));
  return room;
}

void Rooms::erase(const std::string& id) {
  const std::shared_ptr<Room> room = find(id);
  room->erase();
  if (id != usual_id_) {
    room->close();
    const std::scoped_lock lock(mutex_);
    rooms_.erase(id);
  }
  tell_list_changed();
}

std::vector<std::shared_ptr<Room>> Rooms::all() {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Room>> rooms;
  rooms.reserve(rooms_.size());
  for (const auto& [id, room] : rooms_) rooms.push_back(room);
  return rooms;
}

std::vector<std::shared_ptr<Room>> Rooms::busy_ones() {
  std::vector<std::shared_ptr<Room>> rooms = all();
  std::erase_if(rooms, [](const auto& room) { return !room->activity().is_busy; });
  return rooms;
}

void Rooms::join(const std::string& id, const std::function<HttpReply()>& take_reply, int last) {
  const std::shared_lock joining(joining_);
  const std::vector<Json> missed = questions_outside(id);
  if (!id.empty()) return find(id)->with_feed([&](Feed& feed) { feed.join(take_reply, missed, last); });
  const std::scoped_lock lock(mutex_);
  lobby_.join(take_reply(), missed);
}

std::vector<Json> Rooms::questions_outside(const std::string& id) {
  std::vector<Json> events;
  for (const auto& room : all()) {
    if (room->id() == id) continue;
    room->with_feed([&](const Feed& feed) {
      const Json& question = member(feed.state(), "question");
      if (question.is_object()) events.push_back(question_elsewhere(room->id(), question));
    });
  }
  return events;
}

void Rooms::for_each_audience(const std::function<void(Audience&)>& work, const std::string& except) {
  for (const auto& room : all()) {
    if (room->id() != except) room->with_feed([&](Feed& feed) { work(feed.audience()); });
  }
  const std::scoped_lock lock(mutex_);
  work(lobby_);
}

void Rooms::tell_all(const Json& event) {
  for_each_audience([&](Audience& audience) { audience.tell(event); });
}

void Rooms::note_work() {
  first_turn_.request_stop();
  tell_list_changed();
}

// The conversation's own clients have it in their `state`.
void Rooms::tell_of_question(const std::string& id, const Json& question) {
  const Json event = question_elsewhere(id, question);
  const std::scoped_lock nobody_joins(joining_);
  for_each_audience([&](Audience& audience) { audience.tell(event); }, /*except=*/id);
}

void Rooms::keep_house() {
  constexpr int kSecondsToMurmur = 15;
  for (int second = 1; rest_for(Seconds(1), closing()); second = (second + 1) % kSecondsToMurmur) {
    if (second == 0) for_each_audience(&Audience::murmur);
    free_idle();
    try {
      follow_store();
    } catch (const Error&) {
      store_.reset();  // The next request meets the same trouble, and reports it.
    }
  }
}

void Rooms::follow_store() {
  bool is_watched = false;
  for_each_audience([&](Audience& audience) { is_watched = is_watched || !audience.is_empty(); });
  if (!is_watched) return store_.reset();
  const bool is_new = !store_;
  Database& store = is_new ? store_.emplace(open_store()) : *store_;
  const std::int64_t version = number_in(store.query("PRAGMA data_version"));
  if (std::exchange(store_version_, version) == version && !is_new) return;
  for (const auto& room : all()) room->with_feed([&](Feed& feed) { feed.catch_up(store); });
  if (busy_ones().empty()) tell_list_changed();  // Otherwise it is our own turn, which tells when it ends.
}

// The agent of the latest turn stays, since it may be what keeps a started model server alive.
void Rooms::free_idle() {
  constexpr std::size_t kMostIdleAgents = 4;
  constexpr Seconds kPatience{300};
  std::vector<std::pair<Room::Activity, std::shared_ptr<Room>>> rooms;
  for (const auto& room : all()) rooms.emplace_back(room->activity(), room);
  std::ranges::sort(rooms, {},
                    [](const auto& room) { return room.first.since_turn.value_or(Seconds::max()); });
  std::size_t agents = 0;
  for (const auto& [activity, room] : rooms) {
    agents += activity.has_agent ? 1 : 0;
    const bool is_latest = agents == 1 && activity.since_turn;
    if (activity.has_agent && !is_latest && (agents > kMostIdleAgents || activity.idle > kPatience)) {
      room->drop_agent();
      give_back_free_memory();
    }
    if (activity.has_agent || activity.is_in_use || activity.idle < kPatience) continue;
    const std::scoped_lock lock(mutex_);
    // No request holds it, and none can come by it while we have the lock.
    if (room.use_count() == 2 && !room->activity().is_in_use) rooms_.erase(room->id());
  }
}

}  // namespace automata::web
