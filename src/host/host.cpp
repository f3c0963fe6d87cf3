#include "automata/host.hpp"

#include <algorithm>
#include <set>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "host/hosted_session.hpp"
#include "host/session_registry.hpp"

namespace automata {

Settings SessionContext::load(const std::string& profile, const Approver& approve) const {
  return options.load_settings ? options.load_settings(profile, approve) : settings;
}

Settings SessionContext::load_or_default(const std::string& profile) const {
  try {
    return load(profile);
  } catch (const UsageError&) {
    return settings;
  }
}

class Host::Impl {
 public:
  Impl(Settings settings, HostOptions options)
      : context(new SessionContext{std::move(settings), std::move(options)}) {}

  const std::shared_ptr<SessionContext> context;
  SessionRegistry sessions{context};
};

Host::Host(Settings settings, HostOptions options)
    : impl_(std::make_unique<Impl>(std::move(settings), std::move(options))) {}

Host::~Host() = default;

void Host::close() { impl_->sessions.close(); }

const Settings& Host::settings() const { return impl_->context->settings; }

Settings Host::settings(const std::string& profile) const { return impl_->context->load(profile); }

Settings Host::settings_of(const ConversationInfo& conversation) const {
  return impl_->context->load_or_default(conversation.profile);
}

std::shared_ptr<LiveSession> Host::open(const std::string& id) {
  return impl_->sessions.share(id, settings().profile, /*is_named=*/true);
}

std::shared_ptr<LiveSession> Host::create(const std::optional<std::string>& profile) {
  if (profile && !profile->empty() && std::ranges::count(settings().profiles, *profile) == 0)
    throw UsageError(
        "There is no such profile. One that is new in agent.toml needs a restart of this server.");
  return impl_->sessions.share(random_id(8), profile.value_or(settings().profile));
}

std::shared_ptr<LiveSession> Host::find(const std::string& id) { return impl_->sessions.find(id); }

std::shared_ptr<LiveSession> Host::start(SessionOptions options) {
  return impl_->sessions.start(std::move(options));
}

void Host::add_tools(std::vector<Tool> tools) {
  const std::scoped_lock lock(impl_->context->mutex);
  std::ranges::move(tools, std::back_inserter(impl_->context->tools));
}

bool Host::stop_all() {
  bool was_busy = false;
  for (const auto& session : impl_->sessions.shared()) {
    was_busy = was_busy || session->state().busy;
    session->stop();
  }
  return was_busy;
}

std::vector<ListedConversation> Host::list(const std::string& query, int limit) {
  std::vector<ListedConversation> found;
  for (ConversationInfo& info : conversations_with_unsent(settings().workdir)) {
    const bool matches = contains(ascii_lower(fold_width(info.title)), ascii_lower(fold_width(trim(query))));
    if (matches && !find_conversation(info.id)) found.push_back({.info = std::move(info), .unsent = true});
  }
  // A profile may have a `workdir` of its own, or have had ours.
  std::set<std::pair<std::filesystem::path, std::string>> places;
  std::vector<std::string> profiles = settings().profiles;
  profiles.emplace_back();
  for (const std::string& profile : profiles)
    places.insert(
        {{settings().workdir, profile}, {impl_->context->load_or_default(profile).workdir, profile}});
  for (const auto& [workdir, profile] : places) {
    const Settings place{.workdir = workdir, .profile = profile};
    for (ConversationInfo& info :
         trim(query).empty() ? list_conversations(place, limit) : search_conversations(place, query, limit))
      found.push_back({std::move(info)});
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const ListedConversation& one) { return one.info.updated; });
  found.resize(std::min<std::size_t>(found.size(), limit));
  std::set<std::string> busy;
  for (const auto& session : impl_->sessions.shared()) {
    if (session->state().busy) busy.insert(session->id());
  }
  for (ListedConversation& one : found) one.busy = busy.contains(one.info.id);
  return found;
}

void Host::rename(const std::string& id, const std::string& title) {
  rename_conversation(id, title);
  impl_->context->subscribers.publish({event::ListChanged{}});
}

void Host::erase(const std::string& id) {
  impl_->sessions.erase(id);
  impl_->context->subscribers.publish({event::ListChanged{}});
}

Subscription Host::subscribe(SessionListener listener) {
  Subscribers& subscribers = impl_->context->subscribers;
  const auto subscriber =
      std::make_shared<Subscribers::Subscriber>(Subscribers::Subscriber{std::move(listener)});
  Subscription subscription = subscribers.add(subscriber);
  impl_->sessions.start_upkeep();
  for (const auto& session : impl_->sessions.all()) {
    if (const std::optional<OpenQuestion> open = session->state().question)
      subscribers.post({event::Asked{session->id(), open->id, open->question}}, {subscriber});
  }
  subscribers.deliver();
  return subscription;
}

void Host::notify(const event::Announcement& announcement) {
  impl_->context->subscribers.publish({event::Notification{announcement}});
}

}  // namespace automata
