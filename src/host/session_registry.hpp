#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "host/hosted_session.hpp"

namespace automata {

/// The sessions of a host. Once a second it frees the idle ones, and looks for what other processes have
/// stored. For any thread.
class SessionRegistry {
 public:
  using List = std::vector<std::shared_ptr<HostedSession>>;

  explicit SessionRegistry(std::shared_ptr<SessionContext> context) : context_(std::move(context)) {}
  ~SessionRegistry() { close(); }
  SessionRegistry(const SessionRegistry&) = delete;
  SessionRegistry& operator=(const SessionRegistry&) = delete;

  /// A session that `is_named` by its front end is always admitted, and begins anew when it is erased.
  std::shared_ptr<HostedSession> share(const std::string& id, const std::string& profile,
                                       bool is_named = false);
  std::shared_ptr<HostedSession> start(SessionOptions options);
  std::shared_ptr<HostedSession> find(const std::string& id);
  void erase(const std::string& id);

  List shared() const;
  /// With the started ones that can ask.
  List all() const;

  /// The thread starts only when there is need of it, which a terminal's chat never has.
  void start_upkeep();
  void close();

 private:
  struct Shared {
    std::shared_ptr<HostedSession> session;
    bool is_named = false;
  };

  struct Started {
    std::weak_ptr<HostedSession> session;
    bool can_ask = false;
  };

  List started(bool only_if_asking) const;
  void follow_store();
  void free_idle();

  const std::shared_ptr<SessionContext> context_;
  mutable std::mutex mutex_;
  bool is_closed_ = false;
  std::map<std::string, Shared> shared_;
  std::vector<Started> started_;
  std::optional<Database> store_;  ///< The upkeep's, while anyone is subscribed.
  std::int64_t store_version_ = 0;
  std::jthread upkeep_;
};

}  // namespace automata
