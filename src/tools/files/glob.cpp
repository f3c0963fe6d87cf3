#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "tools/files/ripgrep.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

ToolResult search_names(const Workspace& workspace, const Json& arguments, const ToolContext& context) {
  const std::string given = text_at(arguments, "pattern");
  std::string_view pattern = given;
  if (!consume(pattern, workspace.root().string() + "/")) consume(pattern, "./");
  if (pattern.starts_with('/') || pattern.starts_with("../") || pattern.starts_with("~/")) {
    throw Error(prompt("path.outside", fmt::arg("path", given)));
  }
  std::vector<std::string> options = {"--files"};
  // A Mac stores names decomposed, and some models put spaces beside Japanese.
  for (const std::string& spelling :
       {std::string(pattern), decompose(pattern), without_cjk_spaces(pattern)}) {
    options.push_back("--glob=" + spelling);
  }
  return search_with_ripgrep(workspace, workspace.locate(".", Workspace::Intent::read), std::move(options),
                             context,
                             [&](const SearchHit& hit) { return hit.place.status ? hit.place.path : ""; });
}

}  // namespace

Tool glob_tool(const ToolKit& kit) {
  return {"glob", prompt("tool.glob"), flat_schema({{"pattern", "string"}}), Tool::Effect::none,
          std::bind_front(search_names, std::cref(kit.workspace))};
}

}  // namespace automata
