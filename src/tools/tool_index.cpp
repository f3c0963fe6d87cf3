#include "tools/tool_index.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/calls/text_form.hpp"
#include "model/model.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

std::string index_line(const IndexItem& item, std::size_t max_bytes) {
  std::string whole;
  for (const std::string_view line : split_lines(item.description)) {
    if (!trim(line).empty()) whole.append(whole.empty() ? "" : " ").append(trim(line));
  }
  std::string_view shown = utf8_head(whole, max_bytes);
  if (shown.size() == whole.size() || shown.empty())
    return fmt::format("\n  - {}{}{}", item.name, shown.empty() ? "" : ": ", shown);
  if (const std::size_t stop = shown.rfind(". "); stop != std::string_view::npos)
    return fmt::format("\n  - {}: {}.", item.name, shown.substr(0, stop));
  if (const std::size_t space = shown.rfind(' '); space != std::string_view::npos && space > max_bytes / 2)
    shown = shown.substr(0, space);
  return fmt::format("\n  - {}: {}...", item.name, shown);
}

ToolResult describe_indexed(const std::vector<ToolSpec>& specs, const std::vector<IndexItem>& items,
                            const Json& arguments, const ToolContext& context) {
  const std::string name = text_at(arguments, "name");
  if (const ToolSpec* spec = find_tool(name, specs)) {
    return {prompt("index.schema", fmt::arg("name", spec->name), fmt::arg("description", spec->description),
                   fmt::arg("schema", dump(spec->parameters)))};
  }
  const std::vector<IndexItem> found = search_index(items, name);
  if (found.empty()) throw Error(prompt("index.nothing", fmt::arg("name", name)));
  return {
      prompt("index.found", fmt::arg("index", index_text(found, static_cast<int>(context.max_bytes / 4))))};
}

class ToolIndex : public Extension {
 public:
  void add_tools(ToolOffer& offer) override { list_or_index(offer); }
};

}  // namespace

std::string index_text(const std::vector<IndexItem>& items, int max_tokens) {
  for (const std::size_t max_bytes : {4096, 400, 160, 80, 40}) {
    std::string text;
    for (const IndexItem& item : items) text += index_line(item, max_bytes);
    if (estimate_tokens(text) <= max_tokens) return text;
  }
  std::string text;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (estimate_tokens(text) > max_tokens)
      return text + "\n  " + prompt("index.more", fmt::arg("count", items.size() - at));
    text += index_line(items[at], 0);
  }
  return text;
}

std::vector<IndexItem> search_index(const std::vector<IndexItem>& items, std::string_view query) {
  const std::string words = ascii_lower(replace_all(replace_all(utf8_head(query, 200), "_", " "), "-", " "));
  std::vector<IndexItem> best;
  std::ptrdiff_t most = 1;
  for (const IndexItem& item : items) {
    const std::string text = ascii_lower(item.name + " " + item.description);
    const std::ptrdiff_t held = std::ranges::count_if(
        split(words, ' '), [&](std::string_view word) { return !word.empty() && contains(text, word); });
    if (held > most) best.clear();
    if (held >= most) best.push_back(item);
    most = std::max(most, held);
  }
  return best;
}

void list_or_index(ToolOffer& offer) {
  Request schemas;
  std::vector<IndexItem> items;
  for (const Tool& tool : offer.indexed) {
    schemas.tools.push_back({tool.name, tool.description, tool.parameters});
    items.push_back({tool.name, tool.description});
  }
  if (estimate_tokens(schemas) <= offer.window / 5) {
    std::ranges::move(std::exchange(offer.indexed, {}), std::back_inserter(offer.listed));
    return;
  }
  offer.listed.push_back(
      {.name = "describe_tool",
       .description = prompt("index.describe", fmt::arg("index", index_text(items, offer.window / 10))),
       .parameters = flat_schema({{"name", "string"}}),
       .run = std::bind_front(describe_indexed, std::move(schemas.tools), items)});
  Json call_schema = flat_schema({{"name", "string"}, {"arguments", "object"}});
  call_schema["properties"]["arguments"]["additionalProperties"] = true;
  offer.dispatcher = "use_tool";
  offer.listed.push_back({offer.dispatcher, prompt("index.use"), call_schema});
}

std::unique_ptr<Extension> tool_index() { return std::make_unique<ToolIndex>(); }

}  // namespace automata
