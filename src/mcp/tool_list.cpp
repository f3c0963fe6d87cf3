#include "mcp/tool_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/unicode.hpp"
#include "mcp/errors.hpp"

namespace automata::mcp {
namespace {

constexpr std::size_t kMaxTools = 1000;
constexpr int kMaxPages = 200;

// Empty if the server has no tools at all.
Json fetch_page(Connection& connection, const Json& cursor, Deadline deadline, const std::stop_token& stop) {
  try {
    return connection.request("tools/list", cursor.is_null() ? Json::object() : Json{{"cursor", cursor}},
                              deadline, stop);
  } catch (const Refusal& refusal) {
    if (refusal.code() != kMethodNotFound) throw;
    return Json::object();
  }
}

}  // namespace

ToolList fetch_tools(Connection& connection, Deadline deadline, const std::stop_token& stop) {
  connection.mailbox().take_tools_stale();
  ToolList list;
  std::map<std::string, std::string> digests;  // By name, so that a list that is only shuffled is the same.
  Json cursor;
  for (int pages = 1;; ++pages) {
    const Json page = fetch_page(connection, cursor, deadline, stop);
    bool is_cut = false;
    for (const Json& listed : member(page, "tools")) {
      const std::string name = text_at(listed, "name");
      if (digests.contains(name) || text_at(member(listed, "execution"), "taskSupport") == "required")
        continue;
      is_cut = digests.size() == kMaxTools;
      if (is_cut) break;
      if (stop.stop_requested()) throw Cancelled();
      digests[name] = sha256(dump(listed));
      try {
        list.tools.push_back(std::make_shared<RemoteTool>(read_tool(listed, connection.mirrors_arguments())));
      } catch (const Error& error) {
        list.omissions.push_back(
            fmt::format("The tool {} is left out: {}.", dump(utf8_head(name, 80)), error.what()));
      }
    }
    if (connection.is_stateless() && !connection.announces_changes())
      list.fresh_until = after(Seconds(std::clamp(number_at(page, "ttlMs") / 1000, 60.0, 1e6)));
    const Json& next = member(page, "nextCursor");
    if (!is_cut && (next.is_null() || next == cursor)) break;
    if (is_cut || pages == kMaxPages) {
      list.omissions.push_back(
          fmt::format("Its list goes on past the limit of {} tools or {} pages, and the rest is left out.",
                      kMaxTools, kMaxPages));
      break;
    }
    cursor = next;
  }
  list.digest = sha256(dump(digests));
  return list;
}

}  // namespace automata::mcp
