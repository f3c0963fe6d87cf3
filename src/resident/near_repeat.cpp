#include "resident/near_repeat.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "resident/report_reading.hpp"
#include "resident/report_words.hpp"
#include "speech/letters.hpp"

namespace automata::resident {
namespace {

bool has_meaning(const Term& term) { return term.kind != Term::Kind::filler; }

std::string_view neighbour(const Clause& clause, std::size_t at, int side) {
  const std::size_t place = at + side;  // Wraps round before the first.
  return place < clause.terms.size() ? std::string_view(clause.terms[place].text) : "";
}

/// An earlier report, against which the clauses of a new one are held.
class KnownReport {
 public:
  KnownReport(const Notification& notification, Moment now, const Zone& zone)
      : clauses_(read_report(notification.text, notification.time, zone)), age_(now - notification.time) {
    for (const Clause& clause : clauses_) {
      for (const Term& term : clause.terms) joined_ += has_meaning(term) ? term.text : "";
    }
  }

  bool says(const Clause& clause) const {
    std::size_t meaningful = 0;
    std::size_t known = 0;
    for (std::size_t at = 0; at < clause.terms.size(); ++at) {
      const Term& term = clause.terms[at];
      if (!has_meaning(term)) continue;
      const bool is_known = has(term);
      if (!is_known && term.kind != Term::Kind::word) return false;
      if ((!is_known || term.kind == Term::Kind::number) && takes_anothers_place(clause, at)) return false;
      ++meaningful;
      if (is_known) ++known;
    }
    return known * 2 > meaningful && (clause.is_advice || !is_denied(clause));
  }

 private:
  // "In 90 minutes" is "in 2 hours" said half an hour later.
  bool is_same(const Term& term, const Term& old) const {
    if (term.text == old.text) return true;
    if (term.duration.count() == 0 || old.duration.count() == 0) return false;
    const auto change = std::chrono::abs(term.duration - old.duration);
    return change.count() == 0 || (change <= 2 * age_ && age_ <= 2 * change);
  }

  bool is_in(const Clause& old, const Term& term) const {
    return std::ranges::any_of(old.terms, [&](const Term& other) { return is_same(term, other); });
  }

  bool has(const Term& term) const {
    if (std::ranges::any_of(clauses_, [&](const Clause& old) { return is_in(old, term); })) return true;
    // Japanese joins and parts its nouns freely: "歯医者の予約", "歯医者予約".
    return is_cjk(first_code_point(term.text).value) && count_characters(term.text) > 1 &&
           contains(joined_, term.text);
  }

  // The same words stand on both sides of it, and what stood between them was something else.
  bool takes_anothers_place(const Clause& clause, std::size_t at) const {
    bool is_displaced = false;
    for (const Clause& old : clauses_) {
      for (std::size_t place = 0; place < old.terms.size(); ++place) {
        if (neighbour(old, place, -1) != neighbour(clause, at, -1) ||
            neighbour(old, place, 1) != neighbour(clause, at, 1))
          continue;
        if (is_same(clause.terms[at], old.terms[place])) return false;
        is_displaced = is_displaced || has_meaning(old.terms[place]);
      }
    }
    return is_displaced;
  }

  bool is_denied(const Clause& clause) const {
    const auto likeness = [&](const Clause& old) {
      const auto shared = std::ranges::count_if(
          clause.terms, [&](const Term& term) { return has_meaning(term) && is_in(old, term); });
      return std::pair(shared, old.is_negated == clause.is_negated);
    };
    const auto nearest = std::ranges::max_element(clauses_, {}, likeness);
    return nearest != clauses_.end() && !nearest->is_advice && nearest->is_negated != clause.is_negated;
  }

  std::vector<Clause> clauses_;
  std::string joined_;
  std::chrono::milliseconds age_;
};

// Advice comes in endless wordings, so beside a finding it counts only for the facts that it holds.
std::vector<Clause> findings_of(std::vector<Clause> clauses) {
  std::erase_if(clauses,
                [](const Clause& clause) { return std::ranges::none_of(clause.terms, has_meaning); });
  if (std::ranges::all_of(clauses, &Clause::is_advice)) return clauses;
  std::erase_if(clauses, [](const Clause& clause) {
    const auto is_fact = [](const Term& term) {
      return term.kind == Term::Kind::fact || term.kind == Term::Kind::number;
    };
    return clause.is_advice && std::ranges::none_of(clause.terms, is_fact);
  });
  return clauses;
}

}  // namespace

std::vector<Notification> repeated_by(std::string_view text, std::span<const Notification> earlier,
                                      Moment now, const Zone& zone) {
  std::vector<Clause> news = findings_of(read_report(text, now, zone));
  const bool is_only_filler = news.empty();
  std::vector<Notification> repeated;
  for (const Notification& notification : earlier) {
    if (notification.text == text ||
        (is_only_filler && bare_letters(notification.text) == bare_letters(text)))
      return {notification};
    if (news.empty()) continue;
    const KnownReport known(notification, now, zone);
    if (std::erase_if(news, [&](const Clause& clause) { return known.says(clause); }) > 0)
      repeated.push_back(notification);
  }
  if (!news.empty()) repeated.clear();
  return repeated;
}

bool is_all_clear(std::string_view text, Moment now, const Zone& zone) {
  bool says_so = false;
  for (const Clause& clause : read_report(text, now, zone)) {
    for (const Term& term : clause.terms) {
      if (has_meaning(term) && !is_among(term.text, report_words::kAllClearWords)) return false;
      says_so = says_so || is_among(term.text, "heartbeat_ok ok okay noth clear fin good quiet 正常 順調");
    }
    says_so = says_so || clause.is_negated || contains(text, "なし");
  }
  return says_so;
}

}  // namespace automata::resident
