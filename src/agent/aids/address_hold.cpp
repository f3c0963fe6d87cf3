#include <algorithm>
#include <array>

#include "agent/loop/hooks.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

constexpr auto kFetchTool = "fetch_page";

// Where an address ends is unsure before a full stop, a bracket or Japanese text, so each reading is listed.
// None are if the text is a list or a log of them.
std::vector<std::string> addresses_in(std::string_view text) {
  constexpr std::size_t kMostAddresses = 20;
  std::vector<std::string> addresses;
  const auto add = [&](std::string_view address) {
    if (std::ranges::count(addresses, address) == 0) addresses.emplace_back(address);
  };
  for (std::size_t at = text.find("http"); at != std::string_view::npos; at = text.find("http", at + 1)) {
    if (!text.substr(at).starts_with("http://") && !text.substr(at).starts_with("https://")) continue;
    const std::string_view word = text.substr(at, text.find_first_of(" \t\r\n<>\"", at) - at);
    const std::string_view ascii(word.begin(),
                                 std::ranges::find_if(word, [](unsigned char byte) { return byte >= 0x80; }));
    add(ascii.substr(0, ascii.find_last_not_of(".,;:!?')]") + 1));
    add(word.substr(0, word.find_last_not_of(".,;:!?") + 1));
    if (addresses.size() > kMostAddresses) return {};
    at += ascii.size() - 1;
  }
  return addresses;
}

// One page, and one short clause that asks what it says.
bool wants_only_a_reading(const std::string& request) {
  constexpr std::size_t kLongest = 300;
  const std::string text = ascii_lower(trim(request));
  const auto has = [&](std::string_view part) { return contains(text, part); };
  return text.size() <= kLongest && text.find("://") == text.rfind("://") &&
         (text.starts_with("summari") || text.ends_with("要約して") || text.ends_with('?')) &&
         std::ranges::none_of(std::array{" and ", " then ", ", ", ". ", "、", "。", "can you", "could you"},
                              has);
}

}  // namespace

AddressHold::AddressHold(const Conversation& conversation, const std::vector<ToolSpec>& tools)
    : conversation_(conversation) {
  constexpr std::size_t kLongestPassedOn = 500;
  const auto tool = std::ranges::find(tools, kFetchTool, &ToolSpec::name);
  if (tool == tools.end()) return;
  const std::string& request = conversation.last_turn().front().as<entry::Prompt>()->text;
  subjects_ = addresses_in(request);
  if (!subjects_.empty() && wants_only_a_reading(request))
    std::ranges::transform(tools, std::back_inserter(barred_after_), &ToolSpec::name);
  if (tool->stands_in && !subjects_.empty() && request.size() <= kLongestPassedOn)
    subjects_ = {replace_all(trim(request), "\n", " ")};
}

void AddressHold::before_step(StepGuide& guide) {
  if (subjects_.empty()) return;
  const auto is_a_reading = [](const Entry& item) {
    const auto* result = item.as<entry::Result>();
    return result != nullptr && result->tool == kFetchTool && result->ok;
  };
  const std::span<const Entry> turn = conversation_.last_turn();
  if (std::ranges::none_of(turn, is_a_reading)) {
    guide.subjects[kFetchTool] = subjects_;
  } else if (!barred_after_.empty() && is_a_reading(turn.back())) {
    guide.barred_tools = barred_after_;
    // Anything after the page's closing fence says how to get its next part.
    const std::string_view page = trim_end(turn.back().as<entry::Result>()->text);
    if (contains(page, "````") && !page.ends_with('`')) {
      std::erase(guide.barred_tools, kFetchTool);
    } else {
      guide.thought = prompt("thought.has_read");
    }
  }
}

}  // namespace automata
