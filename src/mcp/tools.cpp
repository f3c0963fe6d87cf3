#include "mcp/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/crypto.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "mcp/transport/message.hpp"

namespace automata::mcp {
namespace {

constexpr std::size_t kMaxTools = 1000;
constexpr int kMaxPages = 200;

// Empty if the server has no tools at all.
Json fetch_page(Connection& connection, const Json& cursor, Deadline deadline, const std::stop_token& stop) {
  try {
    return connection.request("tools/list", cursor.is_null() ? Json::object() : Json{{"cursor", cursor}},
                              deadline, stop);
  } catch (const RpcError& error) {
    if (error.code() != kMethodNotFound) throw;
    return Json::object();
  }
}

// Binary content, as an image, as text, or as a note that it is left out.
std::string take_bytes(const std::string& encoded, const std::string& type, std::vector<Image>& images) {
  constexpr std::size_t kMaxImages = 8;
  std::optional<std::string> bytes = decode_base64(encoded);
  const auto kind = fmt::arg("type", type);
  if (!bytes) return prompt("mcp.broken_content", kind);
  if (type.starts_with("image/") && !contains(type, "svg")) {
    if (images.size() == kMaxImages) return prompt("mcp.too_many_images", fmt::arg("limit", kMaxImages));
    images.push_back({std::move(*bytes)});
    return "";
  }
  if (!type.starts_with("audio/") && is_plain_text(*bytes)) return *bytes;
  return prompt("mcp.binary_content", kind, fmt::arg("bytes", bytes->size()));
}

std::string take_block(const Json& block, std::vector<Image>& images) {
  const auto type_in = [](const Json& holder, const char* usual) {
    const std::string named = text_at(holder, "mimeType");
    return named.empty() ? usual : ascii_lower(utf8_head(named, 80));
  };
  const std::string kind = text_at(block, "type");
  if (kind == "text") return text_at(block, "text");
  if (kind == "image" || kind == "audio")
    return take_bytes(text_at(block, "data"), type_in(block, kind == "image" ? "image/*" : "audio/*"),
                      images);
  if (kind == "resource_link") {
    return std::string(trim(prompt("mcp.link", fmt::arg("name", text_at(block, "name")),
                                   fmt::arg("uri", text_at(block, "uri")),
                                   fmt::arg("description", text_at(block, "description")))));
  }
  if (kind != "resource") return text_or_json(block);
  const Json& resource = member(block, "resource");
  const std::string content =
      resource.contains("blob")
          ? take_bytes(text_at(resource, "blob"), type_in(resource, "application/octet-stream"), images)
          : text_at(resource, "text");
  return prompt("mcp.resource", fmt::arg("uri", text_at(resource, "uri")), fmt::arg("content", content));
}

// Looks at no more than `budget` of the values.
bool appears_in(const std::string& text, const Json& value, int& budget) {
  if (value.is_structured())
    return std::ranges::all_of(value, [&](const Json& part) { return appears_in(text, part, budget); });
  if (value.is_null() || value.is_boolean() || budget-- <= 0) return true;
  return contains(text, utf8_head(text_or_json(value), 100));
}

// Servers are meant to repeat it as content, and most do. Twice would only fill a small window.
bool adds_to(const Json& structured, const Json& content, const std::string& text) {
  const auto repeats_it = [](const Json& block) {
    const std::string said = text_at(block, "text");
    const bool is_json = trim(said).find_first_of("{[") == 0 && Json::accept(said);
    return is_json || block.contains("data") || block.contains("resource");
  };
  int budget = 50;
  return std::ranges::none_of(content, repeats_it) && (text.empty() || !appears_in(text, structured, budget));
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

ToolResult read_result(const Json& result) {
  ToolResult read{.ok = member(result, "isError") != true};
  const Json& content = member(result, "content");
  const auto add = [&](const std::string& part) {
    if (!part.empty()) read.text += read.text.empty() ? part : "\n" + part;
  };
  for (const Json& block : content) add(take_block(block, read.images));
  const Json& structured = member(result, "structuredContent");
  if (!structured.is_null() && adds_to(structured, content, read.text)) add(dump(structured));

  std::vector<std::string> amounts;
  if (!read.text.empty()) amounts.push_back(counted(split_lines(read.text).size(), "line"));
  if (!read.images.empty()) amounts.push_back(counted(read.images.size(), "image"));
  if (!read.ok && read.text.empty()) read.text = prompt("mcp.failed_silently");
  if (!read.ok) {
    read.summary = utf8_head(first_line(trim(read.text)), 200);
    read.text = prompt("gate.error",
                       fmt::arg("cause", read.text.starts_with("Error: ") ? read.text.substr(7) : read.text));
  } else {
    read.summary = join(amounts, ", ");
    if (read.text.empty() && !read.images.empty())
      read.text = prompt("mcp.only_images", fmt::arg("images", read.summary));
  }
  return read;
}

std::string progress_line(const Json& progress) {
  std::string line = fmt::format("{:.10g}", number_at(progress, "progress"));
  if (const double total = number_at(progress, "total"); total > 0) line += fmt::format("/{:.10g}", total);
  const std::string message = text_at(progress, "message");
  if (!trim(message).empty()) line += fmt::format(" {}", utf8_head(first_line(trim(message)), 300));
  return line + "\n";
}

}  // namespace automata::mcp
