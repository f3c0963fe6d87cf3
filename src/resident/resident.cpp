#include "resident/resident.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>

#include "memory/summarize.hpp"
#include "os/heap.hpp"
#include "resident/background_agent.hpp"
#include "resident/heartbeat.hpp"

namespace automata {
namespace {

// It refers to both.
resident::Surroundings real_surroundings(const Settings& settings, const ResidentLinks& links) {
  resident::Surroundings world{.settings = settings, .log = links.log};
  const auto show = [&links](const event::Announcement& said, const std::stop_token&) { links.show(said); };
  // A channel of its own, since a terminal can be paused.
  const auto print = [&links](const event::Announcement& said, const std::stop_token&) {
    links.log({event::Notice::Level::info, said.title.empty() ? said.text : said.title + ": " + said.text});
  };
  world.channels = {{resident::kScreen, show}, {resident::kConversation, links.record}, {"terminal", print}};
  std::ranges::move(resident::outside_channels(settings), std::back_inserter(world.channels));
  world.run_agent =
      std::bind_front(resident::run_in_background, std::cref(settings), links.tools, links.trace);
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

// One thread keeps time and does nothing slow. A lane has a thread only while a chore is under way in it.
struct Resident::State {
  State(Settings given, ResidentLinks given_links)
      : settings(std::move(given)),
        links(std::move(given_links)),
        heartbeat(real_surroundings(settings, links)) {}

  struct Lane {
    const resident::Chore* chore = nullptr;
    std::atomic<bool> is_done = false;
    std::jthread thread;
  };

  void keep_time(const std::stop_token& stop) {
    // No timer runs through a suspend, follows the wall clock and sees another process's commit on every
    // system.
    constexpr std::chrono::milliseconds kLongestNap(500);
    while (!stop.stop_requested()) {
      const resident::Moment next = beat();
      std::unique_lock lock(mutex);
      const auto nap = std::min(next - resident::real_now(), kLongestNap);
      bell.wait_for(lock, stop, nap, [&] { return std::exchange(has_rung, false); });
    }
    for (auto& [name, lane] : lanes) lane.thread.request_stop();
  }

  resident::Moment beat() {
    try {
      free_finished_lanes();
      const resident::Heartbeat::Beat found = heartbeat.beat();
      for (const resident::Chore* chore : found.due) start(*chore);
      trouble.clear();
      return found.next;
    } catch (const std::exception& error) {
      if (std::exchange(trouble, error.what()) != error.what())
        links.log({event::Notice::Level::warning, "The schedule stands still. " + trouble});
      return resident::kNever;
    }
  }

  // Before the store is looked at, or a chore that ends meanwhile would be found due and be done twice.
  void free_finished_lanes() {
    std::erase_if(lanes, [](const auto& lane) { return lane.second.is_done.load(); });
  }

  void start(const resident::Chore& chore) {
    Lane& lane = lanes[chore.lane];
    if (lane.thread.joinable()) {
      if (lane.chore->name == chore.displaces) lane.thread.request_stop();
      return;
    }
    lane.chore = &chore;
    lane.thread = std::jthread([this, &lane](const std::stop_token& stop) {
      heartbeat.perform(*lane.chore, stop);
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
  resident::Heartbeat heartbeat;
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
    Database store = resident::open_schedule();
    resident::mark_done(store, resident::summary_work(settings), resident::real_now());
  } catch (const Error&) {
    return;  // The summary meets the same trouble, and reports it.
  }
}

Resident::Resident(Settings settings, ResidentLinks links)
    : state_(std::make_unique<State>(std::move(settings), std::move(links))) {}

Resident::~Resident() = default;

}  // namespace automata
