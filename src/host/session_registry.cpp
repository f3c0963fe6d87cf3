#include "host/session_registry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.hpp"
#include "os/machine.hpp"
#include "store/store.hpp"

namespace automata {

std::shared_ptr<HostedSession> SessionRegistry::share(const std::string& id, const std::string& profile,
                                                      bool is_named) {
  constexpr std::size_t kMaxShared = 10000;
  start_upkeep();
  const std::scoped_lock lock(mutex_);
  if (is_closed_) throw Cancelled();
  if (!shared_.contains(id)) {
    if (shared_.size() >= kMaxShared && !is_named)
      throw Busy(fmt::format("{} conversations are open. Try again in some minutes.", kMaxShared));
    shared_.emplace(id, Shared{std::make_shared<HostedSession>(context_, id, profile)});
  }
  Shared& entry = shared_.at(id);
  entry.is_named = entry.is_named || is_named;
  return entry.session;
}

std::shared_ptr<HostedSession> SessionRegistry::start(SessionOptions options) {
  const AgentOptions& agent = options.agent;
  const std::string id = !agent.resume.empty() ? agent.resume : !agent.id.empty() ? agent.id : random_id(8);
  const std::string profile = options.settings.profile;
  const bool can_ask = options.can_ask;
  auto session = std::make_shared<HostedSession>(context_, id, profile, std::move(options));
  const std::scoped_lock lock(mutex_);
  if (is_closed_) throw Cancelled();
  std::erase_if(started_, [](const Started& known) { return known.session.expired(); });
  started_.push_back({session, can_ask});
  // Other front ends may hold it too, but it ends with its owner's pointer.
  return {session.get(), [session](HostedSession* /*session*/) {
            session->close();
            session->take_agent().reset();
          }};
}

std::shared_ptr<HostedSession> SessionRegistry::find(const std::string& id) {
  for (const auto& session : started(/*only_if_asking=*/true)) {
    if (session->id() == id && !session->activity().is_closed) return session;
  }
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = shared_.find(id); known != shared_.end()) return known->second.session;
  }
  if (const std::optional<ConversationInfo> stored = find_conversation(id)) return share(id, stored->profile);
  if (const std::optional<std::string> profile = profile_of_unsent(id)) return share(id, *profile);
  throw NotFound("There is no such conversation. Start a new one.");
}

void SessionRegistry::erase(const std::string& id) {
  const std::shared_ptr<HostedSession> session = find(id);
  session->erase();
  std::unique_lock lock(mutex_);
  const auto entry = shared_.find(id);
  if (entry == shared_.end() || entry->second.is_named) return;
  shared_.erase(entry);
  lock.unlock();
  session->close();
}

SessionRegistry::List SessionRegistry::shared() const {
  const std::scoped_lock lock(mutex_);
  List sessions;
  sessions.reserve(shared_.size());
  for (const auto& [id, entry] : shared_) sessions.push_back(entry.session);
  return sessions;
}

SessionRegistry::List SessionRegistry::started(bool only_if_asking) const {
  List sessions;
  const std::scoped_lock lock(mutex_);
  for (const Started& known : started_) {
    if (only_if_asking && !known.can_ask) continue;
    if (auto session = known.session.lock()) sessions.push_back(std::move(session));
  }
  return sessions;
}

SessionRegistry::List SessionRegistry::all() const {
  List sessions = shared();
  std::ranges::move(started(/*only_if_asking=*/true), std::back_inserter(sessions));
  return sessions;
}

void SessionRegistry::close() {
  std::unique_lock lock(mutex_);
  is_closed_ = true;
  std::jthread upkeep = std::move(upkeep_);
  lock.unlock();
  upkeep = {};
  for (const List& sessions : {shared(), started(/*only_if_asking=*/false)}) {
    for (const auto& session : sessions) session->close();
  }
}

void SessionRegistry::start_upkeep() {
  const std::scoped_lock lock(mutex_);
  if (is_closed_ || upkeep_.joinable()) return;
  upkeep_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_unless_stopped(Seconds(1), stop)) {
      free_idle();
      try {
        follow_store();
      } catch (const Error&) {
        store_.reset();  // The next command meets the same error, and reports it.
      }
    }
  });
}

void SessionRegistry::follow_store() {
  const List sessions = shared();
  const auto is_watched = [](const auto& session) { return session->activity().is_watched; };
  if (context_->subscribers.all().empty() && std::ranges::none_of(sessions, is_watched))
    return store_.reset();
  const bool is_new = !store_;
  Database& store = is_new ? store_.emplace(open_store()) : *store_;
  const std::int64_t version = number_in(store.query("PRAGMA data_version"));
  if (std::exchange(store_version_, version) == version && !is_new) return;
  for (const auto& session : sessions) session->catch_up(store);
  // Otherwise the change is our own turn's, which reports when it ends.
  if (context_->busy_sessions == 0) context_->subscribers.publish({event::ListChanged{}});
}

// The agent of the latest turn stays, since it may be what keeps a started model server alive.
void SessionRegistry::free_idle() {
  constexpr std::size_t kMaxIdleAgents = 4;
  constexpr Seconds kIdleTimeout{300};
  std::vector<std::pair<HostedSession::Activity, std::shared_ptr<HostedSession>>> sessions;
  for (const auto& session : shared()) sessions.emplace_back(session->activity(), session);
  std::ranges::sort(sessions, {},
                    [](const auto& one) { return one.first.since_turn.value_or(Seconds::max()); });
  std::size_t agents = 0;
  for (const auto& [activity, session] : sessions) {
    agents += activity.has_agent ? 1 : 0;
    const bool is_latest = agents == 1 && activity.since_turn;
    if (activity.has_agent && !is_latest && (agents > kMaxIdleAgents || activity.idle > kIdleTimeout)) {
      session->take_agent().reset();
      trim_heap();
    }
    if (activity.has_agent || activity.is_in_use || activity.idle < kIdleTimeout) continue;
    const std::scoped_lock lock(mutex_);
    // No front end holds it, and none can get it while we have the lock.
    if (session.use_count() == 2 && !session->activity().is_in_use) shared_.erase(session->id());
  }
}

}  // namespace automata
