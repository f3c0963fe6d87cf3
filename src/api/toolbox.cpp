#include "api/toolbox.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "config/names.hpp"
#include "mcp/tool_namer.hpp"

namespace automata {
namespace {

std::vector<Tool> joined_tools(std::vector<Tool> tools, std::vector<Tool> added) {
  for (Tool& tool : added) {
    if (tool.name.empty() || !tool.run || std::ranges::count(tools, tool.name, &Tool::name) > 0) {
      throw UsageError(
          fmt::format("The tool \"{}\" needs a function, and a name that no other tool has.", tool.name));
    }
    tools.push_back(std::move(tool));
  }
  return tools;
}

// These are of use only in the conversation of the one who calls them.
bool shapes_own_conversation(const Tool& tool) {
  return tool.name == "update_plan" || tool.name == "use_skill";
}

}  // namespace

Toolbox::Toolbox(const ToolKit& kit, std::vector<Tool> added, RunSubTask run_sub_task)
    : settings_(kit.settings),
      notify_(kit.notify),
      run_sub_task_(std::move(run_sub_task)),
      own_(joined_tools(built_in_tools(kit), std::move(added))),
      servers_(kit.settings, kit.notify, kit.approve) {
  for (const std::string& name : settings_.ask) unconfirmed_.push_back({"ask", name});
  for (const std::string& name : settings_.subagent_tools) {
    if (name != "all") unconfirmed_.push_back({"subagent_tools", name});
  }
  confirm_names(/*servers_are_up=*/false);
}

bool Toolbox::refresh(const std::stop_token& stop) {
  const bool changed = servers_.refresh(stop);
  if (changed) from_servers_ = servers_.tools();
  std::erase_if(from_servers_, [&](const Tool& tool) {
    if (std::ranges::count(own_, tool.name, &Tool::name) == 0) return false;
    notify_(event::Notice{
        event::Notice::Level::warning,
        fmt::format("The MCP tool {} is left out, since another has that name. Rename its server.",
                    tool.name)});
    return true;
  });
  if (!unconfirmed_.empty()) confirm_names(/*servers_are_up=*/true);
  return changed;
}

bool Toolbox::wants(std::string_view name) const { return has_tool(settings_, name); }

// A slip in `ask` would let a tool run unasked, so it is an error as soon as it can be told from a tool of a
// server that has yet to start. A name that was once right stays so, though a server may withdraw the tool.
void Toolbox::confirm_names(bool servers_are_up) {
  std::vector<std::string> known = built_in_tool_names();
  known.emplace_back("use_skill");
  for (const auto* tools : {&own_, &from_servers_})
    std::ranges::transform(*tools, std::back_inserter(known), &Tool::name);
  std::erase_if(unconfirmed_,
                [&](const NameInSettings& given) { return std::ranges::count(known, given.name) > 0; });
  for (const NameInSettings& given : unconfirmed_) {
    const auto may_yet_give_it = [&](const McpServer& server) {
      const std::string prefix = mcp::ToolNamer().name(server.name, "");
      const auto is_its = [&](const std::string& tool) { return tool.starts_with(prefix); };
      return !servers_are_up ||
             (is_its(given.name) && std::ranges::none_of(from_servers_, is_its, &Tool::name));
    };
    if (std::ranges::any_of(settings_.mcp_servers, may_yet_give_it)) continue;
    throw UsageError(fmt::format(R"(`{}` in agent.toml names "{}", which is no tool. The nearest is "{}".)",
                                 given.key, given.name, closest(given.name, known)));
  }
}

std::vector<Tool> Toolbox::own_tools(int window) const {
  std::vector<Tool> tools = own_;
  const bool has_its_own = std::ranges::count(own_, "use_skill", &Tool::name) > 0;
  if (!settings_.skills.empty() && !has_its_own)
    tools.push_back(use_skill_tool(settings_.skills, window / 10));
  return tools;
}

ToolOffer Toolbox::offer(int window) const {
  std::vector<Tool> own = own_tools(window);
  std::vector<Tool> others = from_servers_;
  std::vector<std::string> stand_ins;
  for (auto* tools : {&own, &others}) {
    for (Tool& tool : *tools) {
      const auto covers = [&](const std::string& name) { return name == "all" || name == tool.name; };
      if (shapes_own_conversation(tool) || std::ranges::none_of(settings_.subagent_tools, covers)) continue;
      stand_ins.push_back(tool.name);
      tool = stand_in_for(tool);
    }
  }
  if (wants("delegate") && std::ranges::count(own, "delegate", &Tool::name) == 0)
    own.push_back(delegate_tool(window));
  ToolOffer offered = offer_tools(std::move(own), std::move(others), window);
  offered.stand_ins = std::move(stand_ins);
  return offered;
}

Tool Toolbox::stand_in_for(const Tool& real) const {
  std::vector<Tool> held = {real};
  // Any other gets nothing more, so that a page that it reads cannot send it after the person's files.
  if (real.effect == Tool::Effect::writes_path) {
    std::ranges::copy_if(own_, std::back_inserter(held),
                         [](const Tool& tool) { return tool.name == "read_file"; });
  }
  return {.name = real.name,
          .description = prompt("sub_agent.stand_in", fmt::arg("description", real.description)),
          .parameters = flat_schema({{"instruction", "string"}}),
          .run = [this, held](const Json& arguments, const ToolContext& context) {
            return run_sub_task_({text_at(arguments, "instruction"), {held}}, context);
          }};
}

Tool Toolbox::delegate_tool(int window) const {
  return {.name = "delegate",
          .description = prompt("sub_agent.delegate"),
          .parameters = flat_schema({{"task", "string"}}),
          .run = [this, window](const Json& arguments, const ToolContext& context) {
            std::vector<Tool> own = own_tools(window);
            std::erase_if(own, [](const Tool& tool) { return tool.name == "update_plan"; });
            return run_sub_task_(
                {text_at(arguments, "task"), offer_tools(std::move(own), from_servers_, window),
                 /*is_general=*/true},
                context);
          }};
}

}  // namespace automata
