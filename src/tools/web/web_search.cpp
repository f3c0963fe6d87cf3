#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "net/http_client.hpp"
#include "net/url.hpp"
#include "tools/tools.hpp"
#include "tools/web/web_text.hpp"

namespace automata {
namespace {

constexpr Seconds kSearxTimeout{30};
constexpr std::size_t kMaxQueryBytes = 1000;

// `search_url` may be the root or the search page, and may set parameters such as the language.
std::string search_request_url(std::string_view search_url, std::string_view query) {
  search_url = search_url.substr(0, search_url.find('#'));
  std::string_view page = search_url.substr(0, search_url.find('?'));
  std::string parameters;
  for (const std::string_view given :
       split(search_url.substr(std::min(page.size() + 1, search_url.size())), '&')) {
    if (!given.empty() && !given.starts_with("q=") && !given.starts_with("format="))
      parameters.append(given) += '&';
  }
  while (page.ends_with('/')) page.remove_suffix(1);
  const bool is_search_page = page.ends_with("/search") && !page.ends_with("//search");
  return fmt::format("{}{}?{}format=json&q={}", page, is_search_page ? "" : "/search", parameters,
                     encode_url_path(query));
}

Json ask_searxng(const std::string& search_url, std::string_view query, const std::stop_token& stop) {
  // The rest of the URL may hold a password.
  const Url server = parse_url(search_url).value_or(Url());
  const auto failure = [&](std::string_view name, const auto& cause) {
    return Error(prompt(name, fmt::arg("server", fmt::format("{}:{}", server.host, server.port)),
                        fmt::arg("cause", cause)));
  };
  const Stopwatch running;
  const auto check_time = [&] {
    if (running.elapsed() > kSearxTimeout) throw failure("searx.too_slow", kSearxTimeout.count());
    return Seconds(0);
  };
  HttpResponse response;
  try {
    // No redirect is followed: a query such as "!!g word" would make one to another site.
    response =
        HttpClient().send({.url = search_request_url(search_url, query), .idle_timeout = check_time}, stop);
  } catch (const NetworkError& error) {
    throw failure("searx.unreachable", error.what());
  }
  if (response.status == 403) throw failure("searx.json_off", response.status);
  if (response.status == 429) throw failure("searx.limited", response.status);
  if (response.status / 100 == 3) throw failure("searx.redirected", response.status);
  Json reply = parse_json(response.body).value_or(Json());
  if (const std::string error = text_at(reply, "error"); !error.empty())
    throw failure("searx.refused", as_inert_line(error, 200));
  if (!response.ok()) throw failure("searx.refused", fmt::format("status {}", response.status));
  if (!member(reply, "results").is_array()) throw failure("searx.not_searxng", response.status);
  return reply;
}

// Empty for what is no web page, such as a torrent.
std::string search_entry(const std::string& title, const std::string& url, const std::string& content) {
  constexpr std::size_t kLongestUrl = 600;
  if (url.size() > kLongestUrl || !parse_url(url)) return "";
  return std::string(trim(fmt::format("{}\n{}\n{}", as_inert_line(title, 150),
                                      as_inert_line(url, kLongestUrl), as_inert_line(content, 360))));
}

// Direct answers come first. An older server gives each as a string, and a newer one as an object.
std::vector<std::string> search_entries(const Json& reply) {
  std::vector<std::string> entries;
  const Json& answer = first_element(member(reply, "answers"));
  entries.push_back(
      as_inert_line(answer.is_string() ? answer.get<std::string>() : text_at(answer, "answer"), 360));
  const Json& box = first_element(member(reply, "infoboxes"));
  entries.push_back(search_entry(text_at(box, "infobox"), text_at(box, "id"), text_at(box, "content")));
  std::set<std::string> seen = {text_at(box, "id")};
  for (const Json& result : member(reply, "results")) {
    const std::string url = text_at(result, "url");
    if (!seen.insert(url).second) continue;
    const std::string date = text_at(result, "publishedDate").substr(0, 10);
    entries.push_back(search_entry(text_at(result, "title"), url,
                                   (date.empty() ? "" : date + ": ") + text_at(result, "content")));
  }
  std::erase(entries, "");
  return entries;
}

// "brave: timeout, google: CAPTCHA".
std::string failed_engines(const Json& reply) {
  std::vector<std::string> failures;
  for (const Json& engine : member(reply, "unresponsive_engines")) {
    if (engine.is_array() && engine.size() > 1 && engine[0].is_string() && engine[1].is_string())
      failures.push_back(fmt::format("{}: {}", engine[0].get<std::string>(), engine[1].get<std::string>()));
  }
  return as_inert_line(join(failures, ", "), 200);
}

ToolResult search_web(const std::string& search_url, const Json& arguments, const ToolContext& context) {
  constexpr std::size_t kMaxEntries = 6;
  if (search_url.empty()) throw Error(prompt("searx.no_server"));
  const std::string query(trim(replace_all(text_at(arguments, "query"), "\u3000", " ")));
  if (query.empty() || query.size() > kMaxQueryBytes) throw Error(prompt("searx.bad_query"));
  const Json reply = ask_searxng(search_url, query, context.stop);
  const std::string engines = failed_engines(reply);

  std::string text;
  std::size_t shown = 0;
  for (const std::string& entry : search_entries(reply)) {
    if (shown == kMaxEntries || (shown > 0 && text.size() + entry.size() > context.max_bytes)) break;
    text.append(entry).append("\n\n");
    ++shown;
  }
  if (shown == 0 && !engines.empty())
    throw Error(prompt("searx.engines_failed", fmt::arg("engines", engines)));
  if (shown == 0) return {.text = prompt("searx.nothing"), .summary = counted(0, "result")};
  return {.text = prompt("web.data", fmt::arg("text", trim_end(text))) + "\n" + prompt("searx.cite"),
          .summary = counted(shown, "result") + (engines.empty() ? "" : "; failed: " + engines)};
}

}  // namespace

Tool web_search_tool(const ToolKit& kit) {
  return {.name = "web_search",
          .description = prompt("tool.web_search"),
          .parameters = flat_schema({{"query", "string"}}),
          .run = std::bind_front(search_web, kit.settings.web.search_url),
          .kind = Tool::Kind::fetch,
          .taint = Taint::web};
}

}  // namespace automata
