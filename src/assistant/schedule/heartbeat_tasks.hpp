#pragma once

#include "assistant/schedule/heartbeat_context.hpp"

namespace automata::assistant {

/// Something slow that the heartbeat has done on another thread. All that it knows is in the store.
struct HeartbeatTask {
  std::string name;       ///< For the log.
  std::string queue;      ///< Tasks of one queue take turns.
  std::string displaces;  ///< The name of one that is stopped for it, and taken up again afterwards.
  std::function<Moment(Database&, Moment now)> due;
  /// If it throws, it is tried again after a pause.
  std::function<void(Database&, const std::stop_token&)> run;
};

inline constexpr auto kModelQueue = "model";
inline constexpr auto kSummaryTask = "The nightly summary";

// The context must outlive them.
HeartbeatTask delivery_task(const HeartbeatContext& world, const Channel& channel);
HeartbeatTask scheduled_task(const HeartbeatContext& world);
HeartbeatTask check_in_task(const HeartbeatContext& world, Database& store);
HeartbeatTask summary_task(const HeartbeatContext& world);

/// The name under which the store notes when this memory was last summarised.
std::string summary_work(const Settings& settings);

}  // namespace automata::assistant
