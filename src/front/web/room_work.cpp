// The part of Room that runs on its own thread.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/unicode.hpp"
#include "front/web/room.hpp"
#include "model/model.hpp"

namespace automata::web {

void Room::work() {
  std::unique_lock lock(mutex_);
  while (!jobs_.empty()) {
    Job& job = jobs_.front();
    std::promise<Outcome> done = std::move(job.done);
    const std::stop_token stop = stop_.get_token();
    lock.unlock();
    Outcome outcome;
    std::exception_ptr failure;
    try {
      outcome = do_job(job, stop);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    feed_.end_work();
    if (agent_) agent_->release();
    if (job.is_turn() && agent_) since_turn_.emplace();
    jobs_.pop_front();
    idle_ = {};
    has_begun_ = false;
    if (!is_closed_) stop_ = {};
    tell_state();
    failure ? done.set_exception(failure) : done.set_value(std::move(outcome));
  }
}

Outcome Room::do_job(Job& job, const std::stop_token& stop) {
  if (job.is_turn()) return take_turn(job, stop);
  if (stop.stop_requested()) throw Cancelled();
  with_feed(&Feed::begin_work);
  job.chore(stop);
  return {};
}

Outcome Room::take_turn(Job& job, const std::stop_token& stop) {
  house_.on_work();
  Outcome outcome;
  bool no_server = false;
  try {
    if (stop.stop_requested()) throw Cancelled();
    with_feed(&Feed::begin_work);
    with_feed([](Feed& feed) { feed.set_report(nullptr); });
    Agent& worker = connected_agent(stop);
    outcome = job.kind == Job::Kind::retry ? worker.retry(stop, retry_options(job))
                                           : worker.run_with(job.post.text, job.post.attachments, stop);
  } catch (const std::exception& error) {
    no_server = dynamic_cast<const ServerGone*>(&error) != nullptr;
    outcome = {.status = stop.stop_requested() ? Outcome::Status::interrupted : Outcome::Status::failed,
               .reason = escape_invalid_utf8(error.what())};
  }
  after_turn(job, outcome, no_server);
  house_.on_work();
  return outcome;
}

// A client that names no turn knows of no report either, and is told in notices what was left.
RetryOptions Room::retry_options(const Job& job) {
  if (job.turn == 0) return {};
  return {job.turn, [this](const UndoReport& report) {
            with_feed([&](Feed& feed) { feed.set_report(state_json(report, "retry")); });
          }};
}

void Room::after_turn(Job& job, const Outcome& outcome, bool no_server) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_steerable_, false)) {
    steering_.clear();
    const std::string unheard = fmt::format("{}", fmt::join(agent_->take_unused_steering(), "\n\n"));
    if (!unheard.empty())
      jobs_.insert(std::next(jobs_.begin()), {Job::Kind::message, {.text = unheard, .id = random_id(8)}});
  }
  if (has_begun_ || job.kind == Job::Kind::chat) return;
  RefusedPost refused = std::exchange(refused_, std::nullopt).value_or(RefusedPost());
  join_posts(refused.post, std::move(job.post));
  refused_ = {std::move(refused.post), outcome.reason, no_server};
  has_begun_ = true;  // So it no longer counts as waiting.
}

Agent& Room::agent(const std::stop_token& stop) {
  if (agent_) return *agent_;  // Only this thread changes it while there is a job.
  Settings settings = house_.profiles.load(
      profile_,
      [&](const Question& question, const std::stop_token& /*none*/) { return ask(question, stop); });
  auto made = std::make_unique<Agent>(std::move(settings),
                                      AgentOptions{.on_event = std::bind_front(&Room::observe, this),
                                                   .approve = std::bind_front(&Room::ask, this),
                                                   .tools = house_.tools,
                                                   .id = id_});
  const std::scoped_lock lock(mutex_);
  agent_ = std::move(made);
  return *agent_;
}

// After a failure the settings are read again, since the person may have corrected them.
Agent& Room::connected_agent(const std::stop_token& stop) {
  try {
    agent(stop).connect(stop);
    return *agent_;
  } catch (const Error&) {
    std::unique_lock lock(mutex_);
    const std::unique_ptr<Agent> dropped = std::move(agent_);
    lock.unlock();
    throw;
  }
}

void Room::observe(const Event& happened) {
  if (house_.trace) house_.trace(happened);
  std::unique_lock lock(mutex_);
  if (const auto* started = std::get_if<event::TurnStarted>(&happened)) {
    has_begun_ = true;
    is_steerable_ = true;
    if (jobs_.front().kind == Job::Kind::retry) feed_.restart_at(started->turn);
  } else if (const auto* steered = std::get_if<event::Steered>(&happened)) {
    const auto heard = std::ranges::find(steering_, steered->text, &Post::text);
    if (heard != steering_.end()) steering_.erase(heard);
  } else if (!std::holds_alternative<event::ConversationStarted>(happened)) {
    // A turn that never began ends as a refusal.
    if (has_begun_ || !std::holds_alternative<event::TurnFinished>(happened)) feed_.publish(happened);
    return;
  }
  feed_.publish(happened);
  tell_state();
  lock.unlock();
  house_.on_work();
}

bool Room::ask(const Question& question, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // A person who closed the tab may come back. A program that waits for its answer has nobody to ask.
  const Job::Kind kind = jobs_.front().kind;
  if (kind == Job::Kind::chore || (kind == Job::Kind::chat && feed_.audience().is_empty())) return false;
  OpenQuestion& open = question_.emplace(OpenQuestion{random_id(8), question});
  tell_state();
  const Json asked = state_json(question_);
  lock.unlock();
  house_.on_question(id_, asked);
  lock.lock();
  answered_.wait(lock, stop, [&] { return open.answer.has_value(); });
  const bool yes = open.answer.value_or(false);
  question_.reset();
  tell_state();
  return yes;
}

}  // namespace automata::web
