#include "automata/daemon.hpp"

#include <algorithm>

#include "assistant/daemon_instance.hpp"
#include "assistant/notify/reports.hpp"
#include "automata/memory.hpp"
#include "host/background_agent.hpp"
#include "host/heartbeat_runner.hpp"
#include "host/hosted_session.hpp"
#include "host/transient_archive.hpp"

namespace automata {
namespace {

// A memory that is still empty has missed no night. Otherwise the first words of the first conversation would
// be summarised as they are said.
void note_empty_memory(const Settings& settings) {
  try {
    if (!settings.memory.enabled || has_memories(settings)) return;
    Database store = assistant::open_schedule();
    assistant::mark_done(store, assistant::summary_work(settings), assistant::real_now());
  } catch (const Error&) {
    return;  // The summary meets the same error, and reports it.
  }
}

class ArchivedSession final : public TransientSession {
 public:
  ArchivedSession(TransientArchive& archive, std::shared_ptr<LiveSession> session, bool is_remembered)
      : archive_(archive),
        session_(std::static_pointer_cast<HostedSession>(std::move(session))),
        is_remembered_(is_remembered) {}
  ~ArchivedSession() override {
    session_->close();
    session_->publish_deleted();
    archive_.end(session_->id(), session_->take_agent(), is_remembered_);
  }
  ArchivedSession(const ArchivedSession&) = delete;
  ArchivedSession& operator=(const ArchivedSession&) = delete;

  LiveSession& session() override { return *session_; }
  void keep_pending(const std::vector<std::string>& texts) override {
    archive_.keep_pending(session_->id(), texts);
  }

 private:
  TransientArchive& archive_;
  const std::shared_ptr<HostedSession> session_;
  const bool is_remembered_;
};

}  // namespace

struct Daemon::Impl {
  // Where a notification goes. Each channel is retried until it has taken it.
  std::vector<NotificationChannel> channels() {
    const auto show = [this](const event::Announcement& said, const std::stop_token&) { host.notify(said); };
    const auto record = [this](const event::Announcement& said, const std::stop_token& stop) {
      host.open(kMainConversation)->announce(said, stop);
    };
    // A channel of its own, since a terminal can be paused.
    const auto print = [this](const event::Announcement& said, const std::stop_token&) {
      log({event::Notice::Level::info, said.title.empty() ? said.text : said.title + ": " + said.text});
    };
    std::vector<NotificationChannel> all = {
        {assistant::kScreen, show}, {assistant::kConversation, record}, {"terminal", print}};
    std::ranges::move(assistant::external_channels(host.settings()), std::back_inserter(all));
    return all;
  }

  void summarize(const std::stop_token& stop) const {
    const auto log_notices = [&](const Event& event) {
      if (const auto* notice = std::get_if<event::Notice>(&event)) log(*notice);
    };
    summarize_into_memory(host.settings(), log_notices, stop);
  }

  Host& host;
  const std::function<void(const event::Notice&)> log;
  const DaemonInstance instance{};
  std::optional<TransientArchive> archive;
  std::optional<HeartbeatRunner> heartbeat;
};

Daemon::Daemon(Host& host, std::function<void(const event::Notice&)> log)
    : impl_(new Impl{host, std::move(log)}) {
  note_empty_memory(host.settings());
  impl_->archive.emplace(host.settings(), [this](const std::string& text) {
    impl_->log({event::Notice::Level::warning, text});
  });
}

// The archive may still log through `impl_`.
Daemon::~Daemon() {
  stop();
  impl_->archive.reset();
}

void Daemon::publish(const std::string& url) { impl_->instance.publish(url); }

void Daemon::start(std::vector<Tool> tools, std::vector<NotificationChannel> channels) {
  assistant::HeartbeatContext context{
      .settings = impl_->host.settings(), .channels = impl_->channels(), .log = impl_->log};
  std::ranges::move(channels, std::back_inserter(context.channels));
  context.run_agent = std::bind_front(run_in_background, std::ref(impl_->host), std::move(tools));
  if (context.settings.memory.enabled) context.summarize = std::bind_front(&Impl::summarize, impl_.get());
  impl_->heartbeat.emplace(std::move(context));
}

void Daemon::stop() {
  impl_->archive->stop();
  impl_->heartbeat.reset();
}

std::unique_ptr<TransientSession> Daemon::start_transient(SessionOptions options) {
  const bool is_remembered = !options.agent.background;
  options.settings = in_main_directory(std::move(options.settings));
  options.agent.id = impl_->archive->begin();
  options.agent.listed = false;
  return std::make_unique<ArchivedSession>(*impl_->archive, impl_->host.start(std::move(options)),
                                           is_remembered);
}

bool RecentRemarks::is_news(const std::string& remark, bool is_doubtful, const AskYesOrNo& ask) const {
  const std::vector<std::string> made = texts();
  if (!made.empty() && made.back() == remark) return false;
  const auto like = std::find_if(made.rbegin(), made.rend(),
                                 [&](const std::string& old) { return assistant::resembles(remark, old); });
  if (like != made.rend()) return assistant::is_news(remark, *like, ask);
  return !(is_doubtful || assistant::seems_to_say_nothing(remark)) || assistant::is_news(remark, "", ask);
}

void RecentRemarks::add(const std::string& remark) {
  constexpr std::size_t kMaxKept = 500;
  const std::scoped_lock lock(mutex_);
  if (made_.size() == kMaxKept) made_.erase(made_.begin());
  made_.emplace_back(std::chrono::system_clock::now(), remark);
}

std::vector<std::string> RecentRemarks::texts() const {
  const auto oldest = std::chrono::system_clock::now() - assistant::kRepeatWindow;
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> found;
  for (const auto& [time, text] : made_) {
    if (time >= oldest) found.push_back(text);
  }
  return found;
}

}  // namespace automata
