#include "agent/loop/taint.hpp"

#include <algorithm>

#include "agent/history/entry.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "os/process/sandbox.hpp"

namespace automata {
namespace {

bool is_web_tool(std::string_view name) { return is_among(name, "web_search fetch_page"); }

Taint exposure_by(std::string_view tool, const Settings& settings) {
  if (is_among(tool, "write_file update_plan remember update_memory remind manage_state notify_user"))
    return Taint::none;
  const bool commands_reach_web = commands_have_network(settings);
  const bool tools_reach_web =
      !settings.web.search_url.empty() || std::ranges::any_of(settings.tools, is_web_tool);
  const bool reads_web = is_web_tool(tool) || (tool == "run_command" && commands_reach_web) ||
                         (tool == "delegate" && (commands_reach_web || tools_reach_web));
  return reads_web ? Taint::web : Taint::documents;
}

// A recalled memory bears a mark of where it came from.
Taint exposure_by_marks(std::string_view text) {
  if (contains(text, prompt_text("memory.source.web"))) return Taint::web;
  return contains(text, prompt_text("memory.source.documents")) ? Taint::documents : Taint::none;
}

Taint exposure_by(const Entry& item, const Settings& settings) {
  if (const auto* asked = item.as<entry::Prompt>())
    return std::max(exposure_by_marks(asked->context),
                    asked->attached.empty() ? Taint::none : Taint::documents);
  const auto* result = item.as<entry::Result>();
  if (result == nullptr) return Taint::none;
  return result->tool == "recall" ? exposure_by_marks(result->text) : exposure_by(result->tool, settings);
}

}  // namespace

Taint taint_of(std::span<const Entry> entries, const Settings& settings) {
  Taint worst = Taint::none;
  for (const Entry& item : entries) worst = std::max(worst, exposure_by(item, settings));
  return worst;
}

}  // namespace automata
