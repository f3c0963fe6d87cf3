#include "aids/aids.hpp"

#include <algorithm>

#include "agent/context/request_builder.hpp"
#include "base/json.hpp"
#include "os/clock.hpp"

namespace automata {
namespace {

// The line is as long as a short request. So it is left out for an agent that can run `date`, sets no
// reminders, and has been told the time within this hour.
class ClockPreface : public Extension {
 public:
  void add_preface(const Turn& turn, entry::Prompt& request) override {
    const Settings& settings = turn.settings;
    const auto now = std::chrono::system_clock::now();
    const std::string hour = format_time("%Y-%m-%d %H", now, settings.timezone);
    const auto has_this_hour = [&](const Entry& item) {
      const auto* earlier = item.as<entry::Prompt>();
      return earlier != nullptr && text_at(earlier->details, "hour") == hour;
    };
    const bool can_do_without = has_tool(settings, "run_command") && !has_tool(settings, "remind");
    if (can_do_without && std::ranges::any_of(unsummarised(turn.conversation.entries()), has_this_hour))
      return;
    request.context += time_preface(settings, now);
    request.details["hour"] = hour;
  }
};

}  // namespace

std::unique_ptr<Extension> clock_preface() { return std::make_unique<ClockPreface>(); }

bool is_file_tool(const ToolSpec& tool) { return has_tool(Settings(), tool.name); }

bool aids_file_work(const Turn& turn, Aid aid) {
  const std::vector<ToolSpec>& tools = turn.gate.specs();
  const auto is_behind_sub_agent = [](const ToolSpec& tool) { return tool.stands_in && is_file_tool(tool); };
  return aids_constrained_mode(turn, aid) && std::ranges::any_of(tools, is_file_tool) &&
         std::ranges::none_of(tools, is_behind_sub_agent);
}

}  // namespace automata
