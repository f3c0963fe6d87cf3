#include "host/resident.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>

#include "assistant/schedule/heartbeat.hpp"
#include "host/background_agent.hpp"
#include "memory/summarize.hpp"
#include "os/heap.hpp"

namespace automata {
namespace {

// It refers to both.
assistant::HeartbeatContext real_context(const Settings& settings, const ResidentLinks& links) {
  assistant::HeartbeatContext world{.settings = settings, .log = links.log};
  const auto show = [&links](const event::Announcement& said, const std::stop_token&) { links.show(said); };
  // A channel of its own, since a terminal can be paused.
  const auto print = [&links](const event::Announcement& said, const std::stop_token&) {
    links.log({event::Notice::Level::info, said.title.empty() ? said.text : said.title + ": " + said.text});
  };
  world.channels = {
      {assistant::kScreen, show}, {assistant::kConversation, links.record}, {"terminal", print}};
  std::ranges::move(assistant::outside_channels(settings), std::back_inserter(world.channels));
  world.run_agent =
      std::bind_front(assistant::run_in_background, std::cref(settings), links.tools, links.trace);
  if (!settings.memory.enabled) return world;
  world.summarize = [&settings, &links](const std::stop_token& stop) {
    const auto pass_on_notices = [&](const Event& happened) {
      if (const auto* notice = std::get_if<event::Notice>(&happened)) links.log(*notice);
    };
    summarize_into_memory(settings, pass_on_notices, stop);
  };
  return world;
}

}  // namespace

// One thread keeps time and does nothing slow. A lane has a thread only while a task is under way in it.
struct Resident::State {
  State(Settings given, ResidentLinks given_links)
      : settings(std::move(given)), links(std::move(given_links)), heartbeat(real_context(settings, links)) {}

  struct Lane {
    const assistant::HeartbeatTask* task = nullptr;
    std::atomic<bool> is_done = false;
    std::jthread thread;
  };

  void keep_time(const std::stop_token& stop) {
    // No timer runs through a suspend, follows the wall clock and sees another process's commit on every
    // system.
    constexpr std::chrono::milliseconds kLongestNap(500);
    while (!stop.stop_requested()) {
      const assistant::Moment next = beat();
      std::unique_lock lock(mutex);
      const auto nap = std::min(next - assistant::real_now(), kLongestNap);
      bell.wait_for(lock, stop, nap, [&] { return std::exchange(has_rung, false); });
    }
    for (auto& [name, lane] : lanes) lane.thread.request_stop();
  }

  assistant::Moment beat() {
    try {
      free_finished_lanes();
      const assistant::Heartbeat::Beat found = heartbeat.beat();
      for (const assistant::HeartbeatTask* task : found.due) start(*task);
      trouble.clear();
      return found.next;
    } catch (const std::exception& error) {
      if (std::exchange(trouble, error.what()) != error.what())
        links.log({event::Notice::Level::warning, "The schedule stands still. " + trouble});
      return assistant::kNever;
    }
  }

  // Before the store is looked at, or a task that ends meanwhile would be found due and be done twice.
  void free_finished_lanes() {
    std::erase_if(lanes, [](const auto& lane) { return lane.second.is_done.load(); });
  }

  void start(const assistant::HeartbeatTask& task) {
    Lane& lane = lanes[task.queue];
    if (lane.thread.joinable()) {
      if (lane.task->name == task.displaces) lane.thread.request_stop();
      return;
    }
    lane.task = &task;
    lane.thread = std::jthread([this, &lane](const std::stop_token& stop) {
      heartbeat.perform(*lane.task, stop);
      give_back_free_memory();
      lane.is_done = true;
      ring();
    });
  }

  void ring() {
    const std::lock_guard lock(mutex);
    has_rung = true;
    bell.notify_one();
  }

  Settings settings;
  ResidentLinks links;
  assistant::Heartbeat heartbeat;
  std::string trouble;
  std::mutex mutex;
  std::condition_variable_any bell;
  bool has_rung = false;
  std::map<std::string, Lane> lanes;
  std::jthread clock{[this](const std::stop_token& stop) { keep_time(stop); }};
};

void note_empty_memory(const Settings& settings) {
  try {
    if (!settings.memory.enabled || has_memories(settings)) return;
    Database store = assistant::open_schedule();
    assistant::mark_done(store, assistant::summary_work(settings), assistant::real_now());
  } catch (const Error&) {
    return;  // The summary meets the same trouble, and reports it.
  }
}

Resident::Resident(Settings settings, ResidentLinks links)
    : state_(std::make_unique<State>(std::move(settings), std::move(links))) {}

Resident::~Resident() = default;

}  // namespace automata
