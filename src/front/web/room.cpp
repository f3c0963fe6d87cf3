#include "front/web/room.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "agent/history/conversation.hpp"
#include "base/digest.hpp"
#include "front/web/router.hpp"
#include "memory/agent_memory.hpp"
#include "store/store.hpp"

namespace automata::web {
namespace {

std::int64_t last_stored_turn(const std::string& conversation) {
  Database store = open_store();
  const Tail tail = read_tail(store, conversation);
  const Entry* last = last_entry<entry::Prompt>(tail.entries);
  return last == nullptr ? 0 : last->id;
}

}  // namespace

Room::Room(std::string id, std::string profile, const House& house)
    : id_(std::move(id)),
      profile_(std::move(profile)),
      house_(house),
      feed_(id_, profile_),
      unsent_(id_, profile_, house.profiles.first().workdir) {
  take_up_unsent();
  tell_state();
}

Room::~Room() { close(); }

void Room::close() {
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  std::stop_source under_way = stop_;
  const std::jthread worker = std::move(worker_);
  lock.unlock();
  under_way.request_stop();
}

void Room::refuse_if_full() const {
  constexpr std::size_t kMostWaiting = 32;
  if (jobs_.size() > kMostWaiting)
    throw HttpError(
        429, fmt::format("{} messages are waiting already. Let them finish, or stop them.", kMostWaiting));
}

std::future<Outcome> Room::enqueue(Job job) {
  if (is_closed_) throw Cancelled();
  if (job.is_turn()) refuse_if_full();
  std::future<Outcome> done = job.done.get_future();
  jobs_.push_back(std::move(job));
  if (jobs_.size() == 1) {
    stop_ = {};
    worker_ = std::jthread([this] { work(); });  // The last one has let go of the lock for good.
  }
  tell_state();
  return done;
}

bool Room::is_busy() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return job.kind != Job::Kind::chore; });
}

void Room::refuse_if_busy() const {
  if (is_busy()) throw HttpError(409, "A turn is under way. Wait for it, or stop it first.");
}

void Room::tell_state() {
  try {
    keep_unsent();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // send() has kept each, so the file only holds too many.
  }
  Json waiting = Json::array();
  for (const Post& post : steering_) waiting.push_back(state_json(post));
  for (const Job& job : jobs_) {
    const bool has_post = job.kind == Job::Kind::message || job.kind == Job::Kind::chat;
    if (has_post && (!has_begun_ || &job != &jobs_.front())) waiting.push_back(state_json(job.post));
  }
  Json unsent = Json::array();
  for (const Post& post : set_aside_) unsent.push_back(state_json(post));
  feed_.set_state({{"busy", is_busy()},
                   {"waiting", waiting},
                   {"question", state_json(question_)},
                   {"refused", state_json(refused_)},
                   {"unsent", unsent}});
}

void Room::send(Post post, const std::string& key) {
  constexpr std::size_t kKeysKept = 64;
  constexpr std::size_t kMostSteering = 32;
  const std::scoped_lock lock(mutex_);
  if (!key.empty() && std::ranges::count(seen_keys_, key) > 0) return;
  // It must not overtake one that waits, nor put words into a program's own request.
  const bool steers = is_steerable_ && post.attachments.empty() && jobs_.front().kind != Job::Kind::chat &&
                      !stop_.stop_requested() && std::ranges::count_if(jobs_, &Job::is_turn) == 1 &&
                      steering_.size() < kMostSteering;
  if (!steers) refuse_if_full();
  post.id = random_id(8);
  keep_unsent(&post);
  set_refused_aside();
  drop_repeats_of(post);
  if (steers) {
    agent_->steer(post.text);
    steering_.push_back(std::move(post));
    tell_state();
  } else {
    enqueue({Job::Kind::message, std::move(post)});
  }
  seen_keys_.push_back(key);
  if (seen_keys_.size() > kKeysKept) seen_keys_.pop_front();
}

Outcome Room::chat(Post post) {
  std::unique_lock lock(mutex_);
  std::future<Outcome> done = enqueue({Job::Kind::chat, std::move(post)});
  lock.unlock();
  return done.get();
}

void Room::retry(std::int64_t turn) {
  const bool is_stale = turn != 0 && last_stored_turn(id_) != turn;
  const std::scoped_lock lock(mutex_);
  refuse_if_busy();
  if (is_stale) throw StaleTurn();
  if (turn == 0 && refused_ && !refused_->post.is_empty()) {
    enqueue({Job::Kind::message, take_unsent(refused_->post.id)});
  } else {
    set_refused_aside();
    enqueue({.kind = Job::Kind::retry, .turn = turn});
  }
}

Json Room::stop() {
  std::unique_lock lock(mutex_);
  Json stopped = Json::array();
  if (jobs_.empty()) return stopped;
  const auto hold_back = [&](Post post) {
    stopped.push_back(state_json(post));
    set_aside(std::move(post));
  };
  if (is_steerable_) {
    for (std::string& text : agent_->take_unused_steering())
      hold_back({.text = std::move(text), .id = random_id(8)});
  }
  steering_.clear();
  for (auto job = std::next(jobs_.begin()); job != jobs_.end();) {
    if (!job->is_turn()) {
      ++job;
      continue;
    }
    if (job->kind == Job::Kind::message) hold_back(std::move(job->post));
    job->done.set_value({.status = Outcome::Status::interrupted, .reason = Cancelled().what()});
    job = jobs_.erase(job);
  }
  tell_state();
  std::stop_source under_way = jobs_.front().kind == Job::Kind::chore ? std::stop_source() : stop_;
  lock.unlock();
  under_way.request_stop();
  return stopped;
}

void Room::answer(const std::string& question, bool yes) {
  const std::scoped_lock lock(mutex_);
  if (!question_ || question_->id != question || question_->answer.has_value())
    throw HttpError(409, "That question is no longer open.");
  question_->answer = yes;
  answered_.notify_all();
}

void Room::perform(Job::Kind kind, std::function<void(const std::stop_token&)> chore) {
  std::unique_lock lock(mutex_);
  refuse_if_busy();
  std::future<Outcome> done = enqueue({.kind = kind, .chore = std::move(chore)});
  lock.unlock();
  done.get();
}

std::optional<UndoReport> Room::rewind(std::string_view action,
                                       const std::function<std::optional<UndoReport>(Agent&)>& step) {
  std::optional<UndoReport> report;
  perform(Job::Kind::chore, [&](const std::stop_token& stop) {
    report = step(agent(stop));
    const std::scoped_lock lock(mutex_);
    set_refused_aside();
    if (report) feed_.set_report(state_json(*report, action));
    feed_.restart_at();
  });
  return report;
}

std::optional<UndoReport> Room::undo(std::int64_t turn) {
  return rewind("undo", [turn](Agent& worker) { return worker.undo(turn); });
}

std::optional<UndoReport> Room::redo(std::int64_t turn) {
  return rewind("redo", [turn](Agent& worker) { return worker.redo(turn); });
}

bool Room::compact() {
  bool compacted = false;
  perform(Job::Kind::summary, [&](const std::stop_token& stop) { compacted = agent(stop).compact(stop); });
  return compacted;
}

void Room::erase() {
  perform(Job::Kind::chore, [&](const std::stop_token& /*stop*/) {
    if (find_conversation(id_)) {
      const Settings settings = house_.profiles.load_or_first(profile_);
      delete_conversation(id_);
      forget_conversation(settings, id_);
    }
    const std::scoped_lock lock(mutex_);
    refused_.reset();
    set_aside_.clear();
    feed_.set_report(nullptr);
    feed_.audience().tell({{"type", "deleted"}});
    feed_.audience().dismiss();
  });
}

void Room::announce(const event::Announcement& said, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::future<Outcome> done =
      enqueue({.chore = [this, said](const std::stop_token& own) { agent(own).announce(said); }});
  lock.unlock();
  while (done.wait_for(Seconds(0.05)) != std::future_status::ready) {
    if (stop.stop_requested()) throw Cancelled();
  }
  done.get();
}

void Room::with_feed(const std::function<void(Feed&)>& work) {
  const std::scoped_lock lock(mutex_);
  work(feed_);
}

Room::Activity Room::activity() {
  const std::scoped_lock lock(mutex_);
  const bool keeps_post = refused_ && idle_.elapsed() < std::chrono::hours(24);
  return {is_busy(), keeps_post || !jobs_.empty() || !feed_.audience().is_empty(), agent_ != nullptr,
          idle_.elapsed(), since_turn_ ? std::optional(since_turn_->elapsed()) : std::nullopt};
}

void Room::drop_agent() {
  std::unique_lock lock(mutex_);
  const std::unique_ptr<Agent> dropped = jobs_.empty() ? std::move(agent_) : nullptr;
  lock.unlock();
}

}  // namespace automata::web
