#include <algorithm>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

ToolResult update_checklist(const Listener& notify, const Json& arguments, const ToolContext& /*context*/) {
  constexpr std::size_t kMaxItems = 50;
  const std::vector<PlanItem> items = read_checklist(text_at(arguments, "plan"));
  if (items.empty() || items.size() > kMaxItems)
    throw Error(prompt("plan.bad_size", fmt::arg("most", kMaxItems)));
  notify(event::Plan{items});
  std::string text;
  for (const auto& [step, state] : items) {
    text += fmt::format("[{}] {}\n",
                        state == PlanItem::State::done     ? 'x'
                        : state == PlanItem::State::active ? '>'
                                                           : ' ',
                        step);
  }
  return {.text = text,
          .summary = fmt::format("{}/{}", std::ranges::count(items, PlanItem::State::done, &PlanItem::state),
                                 items.size())};
}

class Planning : public Extension {
 public:
  explicit Planning(const Settings& settings) : settings_(settings) {}

  void add_instructions(std::string& text) override {
    if (settings_.planning) text += "\n\n" + prompt("system.planning");
    if (!settings_.workflow.empty())
      text += "\n\n" + prompt("system.workflow", fmt::arg("workflow", settings_.workflow));
  }

 private:
  const Settings& settings_;
};

}  // namespace

std::unique_ptr<Extension> planning(const Settings& settings) { return std::make_unique<Planning>(settings); }

Tool update_plan_tool(const ToolKit& kit) {
  return {.name = "update_plan",
          .description = prompt("tool.update_plan"),
          .parameters = flat_schema({{"plan", "string"}}),
          .run = std::bind_front(update_checklist, kit.notify),
          .kind = Tool::Kind::plan,
          .taint = Taint::none};
}

std::vector<PlanItem> read_checklist(std::string_view text) {
  std::vector<PlanItem> items;
  for (std::string_view line : split_lines(text)) {
    line = trim(line.substr(std::min(line.find_first_not_of(" \t-*"), line.size())));
    const std::size_t digits = line.find_first_not_of("0123456789");
    if (digits > 0 && digits < line.size() && (line[digits] == '.' || line[digits] == ')'))
      line = trim(line.substr(digits + 1));
    const bool done = consume(line, "[x]") || consume(line, "[X]");
    const bool active = consume(line, "[>]") || consume(line, "[~]") || consume(line, "[-]");
    if (!consume(line, "[ ]")) consume(line, "[]");
    using State = PlanItem::State;
    if (!trim(line).empty())
      items.push_back({std::string(trim(line)), done     ? State::done
                                                : active ? State::active
                                                         : State::pending});
  }
  return items;
}

}  // namespace automata
