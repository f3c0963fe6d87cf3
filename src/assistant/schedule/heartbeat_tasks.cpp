#include "assistant/schedule/heartbeat_tasks.hpp"

namespace automata::assistant {

HeartbeatTask delivery_task(const HeartbeatContext& world, const Channel& channel) {
  const Dispatcher dispatcher{channel, world.locale(), world.clock,
                              [&world](const std::string& text) { world.warn(text); }};
  return {
      .name = "Delivery by " + channel.name,
      .queue = channel.name,
      .due = [name = channel.name](Database& store, Moment now) { return next_delivery(store, name, now); },
      .run = std::bind_front(&Dispatcher::deliver_due, dispatcher)};
}

std::string summary_work(const Settings& settings) { return "summary " + settings.memory.path.string(); }

HeartbeatTask summary_task(const HeartbeatContext& world) {
  const std::string work = summary_work(world.settings);
  const auto due = [&world, work, zone = world.locale().zone](Database& store, Moment now) {
    const std::optional<Moment> last = last_done(store, work);
    return !last || *last > now ? now : zone.next_time_of_day(world.settings.heartbeat.slow_at, *last);
  };
  const auto run = [&world, work](Database& store, const std::stop_token& stop) {
    world.summarize(stop);
    mark_done(store, work, world.clock());
  };
  return {.name = kSummaryTask, .queue = kModelQueue, .due = due, .run = run};
}

}  // namespace automata::assistant
