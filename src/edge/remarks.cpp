#include "edge/remarks.hpp"

#include <algorithm>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "resident/near_repeat.hpp"
#include "resident/report_reading.hpp"
#include "speech/letters.hpp"

namespace automata::edge {
namespace {

// A small model writes the word that it was given in any case, and with anything round it.
bool is_silence(std::string_view remark) {
  const std::u32string letters = bare_letters(remark);
  return letters.empty() || contains(remark, "SILENT") || letters == U"silent" || letters == U"silence" ||
         letters == U"nothing" || letters == U"none";
}

std::set<std::string> subjects_of(std::string_view remark, resident::Moment now, const resident::Zone& zone) {
  std::set<std::string> subjects;
  for (const resident::Clause& clause : resident::read_report(remark, now, zone)) {
    for (const resident::Term& term : clause.terms) {
      if (term.kind != resident::Term::Kind::filler) subjects.insert(term.text);
    }
  }
  return subjects;
}

}  // namespace

bool Remarks::admit(const std::string& remark) {
  constexpr std::size_t kMostKept = 500;
  const resident::Moment now = resident::real_now();
  if (is_silence(remark) || resident::is_all_clear(remark, now, zone_)) return false;
  // Stricter than the check of reports, where one new word may be news: a remark that is dropped costs
  // nothing, and a model that harps on the keyboard finds a new word for it each time.
  std::set<std::string> subjects = subjects_of(remark, now, zone_);
  const auto is_much_the_same = [&](const Made& earlier) {
    const auto is_old = [&](const std::string& subject) { return earlier.subjects.contains(subject); };
    if (subjects.empty()) return earlier.text == remark;
    return std::ranges::count_if(subjects, is_old) * 2 >= std::ssize(subjects);
  };
  const std::lock_guard lock(mutex_);
  if (std::ranges::any_of(made_, is_much_the_same)) return false;
  if (made_.size() == kMostKept) made_.erase(made_.begin());
  made_.push_back({remark, std::move(subjects)});
  return true;
}

std::string Remarks::recent() const {
  constexpr std::size_t kShown = 3;
  const std::lock_guard lock(mutex_);
  std::string lines;
  for (std::size_t at = made_.size() - std::min(made_.size(), kShown); at < made_.size(); ++at)
    lines.append("\n- ").append(made_[at].text);
  return lines.empty() ? "" : "\n" + prompt("edge.earlier_remarks") + lines;
}

}  // namespace automata::edge
