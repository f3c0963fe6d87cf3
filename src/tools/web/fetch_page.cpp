#include <algorithm>
#include <deque>
#include <memory>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "media/page_text.hpp"
#include "tools/tools.hpp"
#include "tools/web/web_text.hpp"

namespace automata {
namespace {

struct FetchedPage {
  std::string url;
  std::string final_url;
  PageText content;
};

// Links to PDFs come first, since the page about a paper is mostly fetched to get at the paper.
std::string list_of_links(std::vector<PageLink> links, std::size_t max_bytes) {
  constexpr int kMaxShown = 15;
  std::ranges::stable_partition(links,
                                [](const PageLink& link) { return contains(ascii_lower(link.url), "pdf"); });
  std::string list = "\n\n" + prompt("fetch.links");
  int shown = 0;
  for (const PageLink& link : links) {
    const std::string line = fmt::format("\n{}: {}", as_inert_line(link.text, 60), as_inert_text(link.url));
    if (list.size() + line.size() > max_bytes) continue;
    list += line;
    if (++shown == kMaxShown) break;
  }
  return shown == 0 ? "" : list;
}

ToolResult part_of_page(const FetchedPage& page, int wanted, std::size_t max_bytes) {
  constexpr std::size_t kMinPartBytes = 200;
  const std::string title = as_inert_line(page.content.title, 150);
  std::string heading = title.empty() ? "" : prompt("fetch.title", fmt::arg("title", title)) + "\n";
  if (page.final_url != page.url && page.final_url != page.url + "/")
    heading += prompt("fetch.redirected", fmt::arg("url", as_inert_line(page.final_url, 300))) + "\n";
  const std::size_t room = std::max(max_bytes - std::min(max_bytes, heading.size()), kMinPartBytes);

  const std::vector<std::string_view> parts = in_parts(trim_end(page.content.text), room);
  if (wanted > std::ssize(parts))
    throw Error(prompt("fetch.no_part", fmt::arg("parts", counted(parts.size(), "part"))));
  const std::string_view part = trim_end(parts[wanted - 1]);
  const bool is_last = wanted == std::ssize(parts);
  const std::string links =
      is_last ? list_of_links(page.content.links, std::min(room - part.size(), room / 4)) : "";
  ToolResult result{.text = prompt("web.data", fmt::arg("text", fmt::format("{}{}{}", heading, part, links))),
                    .summary = title.empty() ? counted(split_lines(part).size(), "line") : title};
  if (parts.size() > 1) {
    result.details["in_parts"] = true;
    result.text += "\n" + prompt(is_last ? "fetch.last_part" : "fetch.more", fmt::arg("part", wanted),
                                 fmt::arg("parts", parts.size()), fmt::arg("next", wanted + 1));
    result.summary += fmt::format(" (part {} of {})", wanted, parts.size());
  }
  return result;
}

// A first part is always downloaded afresh, and the later ones are cut from that same text.
class PageFetcher {
 public:
  explicit PageFetcher(const ToolKit& kit) : settings_(kit.settings), workspace_(kit.workspace) {}

  ToolResult run(const Json& arguments, const ToolContext& context) {
    const std::string url = web_url_from(text_at(arguments, "url"));
    const int part = std::max(count_at(arguments, "part"), 1);
    const auto is_it = [&](const FetchedPage& page) { return page.url == url || page.final_url == url; };
    if (part == 1) std::erase_if(recent_, is_it);
    const auto kept = std::ranges::find_if(recent_, is_it);
    return part_of_page(kept != recent_.end() ? *kept : fetch(url, context.stop), part, context.max_bytes);
  }

 private:
  const FetchedPage& fetch(const std::string& url, const std::stop_token& stop) {
    const WebFile file = download_from_web(url, {settings_.web.allow_hosts, settings_.language}, stop);
    PageText content = read_page(file, workspace_.writable_directories(), stop);
    content.text = as_inert_text(content.text);
    recent_.push_front({url, file.url, std::move(content)});
    forget_old_pages();
    return recent_.front();
  }

  void forget_old_pages() {
    constexpr std::size_t kMaxPages = 8;
    constexpr std::size_t kMaxOlderBytes = std::size_t{2} << 20;
    std::size_t count = 1;
    for (std::size_t bytes = 0; count < std::min(recent_.size(), kMaxPages); ++count) {
      bytes += recent_[count].content.text.size();
      if (bytes > kMaxOlderBytes) break;
    }
    recent_.resize(count);
  }

  const Settings& settings_;
  const Workspace& workspace_;
  std::deque<FetchedPage> recent_;  ///< The newest first.
};

}  // namespace

Tool fetch_page_tool(const ToolKit& kit) {
  return {.name = "fetch_page",
          .description = prompt("tool.fetch_page"),
          .parameters = flat_schema({{"url", "string"}, {"part?", "integer"}}),
          .run = std::bind_front(&PageFetcher::run, std::make_shared<PageFetcher>(kit)),
          .kind = Tool::Kind::fetch,
          .taint = Taint::web};
}

}  // namespace automata
