#include "resident/background_agent.hpp"

#include "automata/agent.hpp"
#include "os/files.hpp"
#include "resident/daemon_instance.hpp"

namespace automata::resident {
namespace {

// Always the same, so that what a killed run left is cleared by the next.
constexpr auto kBackgroundConversation = "background";

void clear_background_conversation() {
  if (find_conversation(kBackgroundConversation)) delete_conversation(kBackgroundConversation);
}

// The files that the person has talked about are in the main conversation's folder.
fs::path background_folder(const Settings& settings) {
  const fs::path main = find_conversation(kMainConversation).value_or(ConversationInfo()).folder;
  const fs::path workdir = real_path(settings.workdir);
  return main.parent_path() == workdir && fs::is_directory(main) ? main
                                                                 : private_folder(workdir / "background");
}

}  // namespace

Settings in_main_folder(Settings settings) {
  if (!settings.in_place) settings.workdir = background_folder(settings);
  settings.in_place = true;
  return settings;
}

Outcome run_in_background(const Settings& given, std::vector<Tool> tools, const Listener& trace,
                          const Assignment& assignment, const std::stop_token& stop) {
  Settings settings = in_main_folder(given);
  tools.insert(tools.begin(), assignment.notify_user);
  settings.max_steps = std::min(settings.max_steps, assignment.max_steps);
  clear_background_conversation();
  Outcome outcome;
  {
    Agent agent(
        std::move(settings),
        {.on_event = trace, .tools = std::move(tools), .id = kBackgroundConversation, .background = true});
    agent.connect(stop);
    outcome = agent.run(assignment.request, stop);
  }
  clear_background_conversation();
  return outcome;
}

}  // namespace automata::resident
