#include "front/edge/remarks.hpp"

#include <algorithm>

#include "assistant/notify/near_repeat.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "speech/letters.hpp"

namespace automata::edge {
namespace {

// The word that the model was given for it, in any case and with any punctuation.
bool is_silence(std::string_view remark) {
  const std::u32string letters = bare_letters(remark);
  return letters.empty() || letters == U"silent" || remark.ends_with("SILENT");
}

}  // namespace

bool Remarks::is_news(const std::string& remark, const AskYesOrNo& ask) const {
  const std::vector<std::string> made = texts();
  if (is_silence(remark) || (!made.empty() && made.back() == remark)) return false;
  const auto like = std::find_if(made.rbegin(), made.rend(),
                                 [&](const std::string& old) { return assistant::resembles(remark, old); });
  if (like != made.rend()) return assistant::holds_news(remark, *like, ask);
  const bool seems_empty = assistant::seems_to_say_nothing(remark) || contains(remark, "SILENT");
  return !seems_empty || assistant::holds_news(remark, "", ask);
}

void Remarks::note(const std::string& remark) {
  constexpr std::size_t kMostKept = 500;
  const std::lock_guard lock(mutex_);
  if (made_.size() == kMostKept) made_.erase(made_.begin());
  made_.push_back({remark, std::chrono::system_clock::now()});
}

std::vector<std::string> Remarks::texts() const {
  const auto oldest = std::chrono::system_clock::now() - assistant::kRepeatWindow;
  const std::lock_guard lock(mutex_);
  std::vector<std::string> found;
  for (const Made& remark : made_) {
    if (remark.time >= oldest) found.push_back(remark.text);
  }
  return found;
}

std::string Remarks::recent() const {
  constexpr std::size_t kShown = 3;
  const std::vector<std::string> made = texts();
  std::string lines;
  for (std::size_t at = made.size() - std::min(made.size(), kShown); at < made.size(); ++at)
    lines.append("\n- ").append(made[at]);
  return lines.empty() ? "" : "\n" + prompt("edge.earlier_remarks") + lines;
}

}  // namespace automata::edge
