#include <algorithm>

#include "aids/aids.hpp"
#include "base/text.hpp"

namespace automata {
namespace {

constexpr auto kFetchTool = "fetch_page";

// Where an address ends is unsure before a full stop, a bracket or Japanese text, so each reading is listed.
// None are if the text is a list or a log of them.
std::vector<std::string> addresses_in(std::string_view text) {
  constexpr std::size_t kMaxAddresses = 20;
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
    if (addresses.size() > kMaxAddresses) return {};
    at += ascii.size() - 1;
  }
  return addresses;
}

class AddressLimits : public TurnHook {
 public:
  void before_step(const Turn& turn, StepGuide& guide) override {
    if (!std::exchange(has_begun_, true)) read_addresses(turn);
    if (subjects_.empty()) return;
    const auto is_a_reading = [](const Entry& item) {
      const auto* result = item.as<entry::Result>();
      return result != nullptr && result->tool == kFetchTool && result->ok;
    };
    if (std::ranges::none_of(turn.entries(), is_a_reading)) guide.subjects[kFetchTool] = subjects_;
  }

 private:
  void read_addresses(const Turn& turn) {
    const std::vector<ToolSpec>& tools = turn.gate.specs();
    constexpr std::size_t kLongestPassedOn = 500;
    const auto tool = std::ranges::find(tools, kFetchTool, &ToolSpec::name);
    if (tool == tools.end()) return;
    const std::string& request = turn.request().text;
    subjects_ = addresses_in(request);
    if (tool->stands_in && !subjects_.empty() && request.size() <= kLongestPassedOn)
      subjects_ = {replace_all(trim(request), "\n", " ")};
  }

  bool has_begun_ = false;
  std::vector<std::string> subjects_;
};

}  // namespace

std::unique_ptr<Extension> address_limits() {
  return hook_extension<AddressLimits>(
      [](const Turn& turn) { return aids_constrained_mode(turn, Aid::steer_grammar); });
}

}  // namespace automata
