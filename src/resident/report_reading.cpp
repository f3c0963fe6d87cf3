#include "resident/report_reading.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/time_words.hpp"
#include "base/unicode.hpp"
#include "resident/locale.hpp"
#include "resident/phrases.hpp"
#include "resident/report_words.hpp"

namespace automata::resident {
namespace {

enum class Script { none, digit, latin, hiragana, katakana, kanji };

Script script_of(char32_t letter) {
  if (letter >= '0' && letter <= '9') return Script::digit;
  if (letter >= 0x3041 && letter <= 0x309F) return Script::hiragana;
  if (letter >= 0x30A1 && letter <= 0x30FF && letter != U'・') return Script::katakana;
  if (letter == U'々' || letter == U'〆') return Script::kanji;
  if (!is_letter_or_digit(letter)) return Script::none;
  return is_cjk(letter) ? Script::kanji : Script::latin;
}

// "3.5", "10:30", "notes.txt" and "db_2" are one run each.
std::string_view take_run(std::string_view& text, Script script) {
  const std::string_view joiners = script == Script::digit ? ".,:" : script == Script::latin ? "._@/" : "";
  const auto goes_on = [&](std::size_t at) {
    if (at >= text.size()) return false;
    const Script next = script_of(first_code_point(text.substr(at)).value);
    return next == script || (script == Script::latin && next == Script::digit);
  };
  std::size_t end = first_code_point(text).size;
  while (goes_on(end) || (end < text.size() && contains(joiners, text.substr(end, 1)) && goes_on(end + 1)))
    end += first_code_point(text.substr(end)).size;
  const std::string_view run = text.substr(0, end);
  text.remove_prefix(end);
  return run;
}

std::string stem_of(std::string word) {
  for (const std::string_view ending : {"ing", "ed", "es", "s", "e"}) {
    if (word.ends_with(ending) && word.size() >= ending.size() + 3)
      return word.erase(word.size() - ending.size());
  }
  return word;
}

Term word_term(std::string_view written, bool is_name) {
  std::string word = ascii_lower(written);
  if (is_among(word, report_words::kFillers)) return {Term::Kind::filler, word};
  const auto* group = std::ranges::find_if(report_words::kSynonyms,
                                           [&](std::string_view words) { return is_among(word, words); });
  if (group != report_words::kSynonyms.end()) {
    word = group->substr(0, group->find(' '));
    is_name = false;
  }
  return {is_name || is_among(word, report_words::kTurningWords) ? Term::Kind::fact : Term::Kind::word,
          stem_of(word)};
}

// `from` is the text from the number on.
Term number_term(std::string_view digits, std::string_view from) {
  const std::string folded = fold_time_words(utf8_head(from, 40));
  std::string_view rest = folded;
  const auto duration = take_duration(rest).value_or(std::chrono::seconds(0));
  std::string number = replace_all(digits, ",", "");
  while (number.size() > 1 && number[0] == '0' && number[1] != '.') number.erase(0, 1);
  return {Term::Kind::number, number, std::chrono::floor<std::chrono::minutes>(duration)};
}

// "3 PM", "15:00" and "午後3時" are one and the same. Takes it from `text`.
std::optional<Term> take_clock_term(std::string_view& text) {
  if (script_of(first_code_point(text).value) != Script::digit && !text.starts_with("午"))
    return std::nullopt;
  const std::string lower = ascii_lower(utf8_head(text, 40));
  std::string_view rest = lower;
  const std::optional<TimeOfDay> time = take_time_of_day(rest);
  if (!time || time->form == TimeOfDay::Form::bare) return std::nullopt;
  text.remove_prefix(lower.size() - rest.size());
  return Term{Term::Kind::number, clock_face(time->since_midnight)};
}

// Hiragana is grammar, unless it stands as a noun or a name does: "りんごを", "さくらさん".
void add_hiragana(Clause& clause, std::string_view run) {
  for (const std::string_view mark : {"さん", "ちゃん", "くん", "を"}) {
    const std::size_t at = run.find(mark);
    if (at == std::string_view::npos || count_characters(run.substr(0, at)) < 2) continue;
    clause.terms.push_back(
        {mark == "を" ? Term::Kind::word : Term::Kind::fact, std::string(run.substr(0, at))});
    run.remove_prefix(at);
    break;
  }
  // In "少ない" and "かもしれない" it denies nothing.
  const bool is_idiom =
      contains(run, "かもしれ") || (!clause.terms.empty() && clause.terms.back().text == "少");
  if (!is_idiom && holds_any(run, report_words::kJapaneseNegations)) clause.is_negated = true;
  // The particle tells the word's part in the sentence; the rest varies with politeness.
  clause.terms.push_back({Term::Kind::filler, std::string(utf8_head(run, 3))});
}

void add_latin(Clause& clause, std::string_view run, std::string_view from) {
  const std::string folded = fold_time_words(run);
  if (folded.find_first_not_of("0123456789") == std::string::npos) {
    clause.terms.push_back(number_term(folded, from));
    return;
  }
  if (is_among(folded, report_words::kNegations)) clause.is_negated = true;
  // A capital that opens a clause may be a name's, unless the word is such as "Unfortunately".
  if (clause.terms.empty() && run.size() > 7 && run.ends_with("ly")) return;
  const bool is_capital = run[0] >= 'A' && run[0] <= 'Z';
  if (run == "A" && !clause.terms.empty()) {
    clause.terms.push_back({Term::Kind::fact, "A"});
  } else {
    clause.terms.push_back(
        word_term(run, is_capital || run.find_first_of("._@/0123456789") != std::string_view::npos));
  }
}

// `from` is the text from the run on.
void add_japanese_word(Clause& clause, std::string_view run, std::string_view from) {
  std::string_view after = from.substr(run.size());
  const bool is_name =
      take_word(after, report_words::kAfterName) || run.ends_with("様") || run.ends_with("氏");
  if (run.starts_with("未")) clause.is_negated = true;
  if (!is_name && count_characters(run) > 2 && run.ends_with("中")) run = run.substr(0, run.rfind("中"));
  const std::string folded = fold_time_words(run);
  std::string_view counter = folded;
  if (const auto count = is_among(run, report_words::kFillers) ? std::nullopt : take_number(counter)) {
    clause.terms.push_back(number_term(std::to_string(*count), from));
    if (!counter.empty()) clause.terms.push_back(word_term(counter, is_name));
  } else {
    clause.terms.push_back(word_term(run, is_name || folded != run));
  }
}

}  // namespace

Clause read_clause(std::string_view text) {
  const std::string lower = replace_all(ascii_lower(trim(text)), "’", "'");
  std::string_view opening = lower;
  Clause clause{.is_advice = lower.ends_with('?') || take_word(opening, report_words::kAdviceOpenings) ||
                             holds_any(lower, report_words::kJapaneseAdvice)};
  for (bool has_minus = false; !text.empty();) {
    if (const std::optional<Term> time = take_clock_term(text)) {
      clause.terms.push_back(*time);
      continue;
    }
    const std::string_view from = text;
    const Script script = script_of(first_code_point(text).value);
    const std::string_view run = take_run(text, script);
    if (script == Script::digit)
      clause.terms.push_back(number_term((has_minus ? "-" : "") + std::string(run), from));
    if (script == Script::latin) add_latin(clause, run, from);
    if (script == Script::hiragana) add_hiragana(clause, run);
    if (script == Script::katakana || script == Script::kanji) add_japanese_word(clause, run, from);
    has_minus = run.ends_with('-') || run.ends_with("−");
  }
  return clause;
}

}  // namespace automata::resident
