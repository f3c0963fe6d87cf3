#include "memory/search/terms.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "memory/search/stop_words.hpp"

namespace automata::memory {
namespace {

enum class Script { none, spaced, symbol, kanji, hiragana, katakana };

/// A word, or one character of a script that is written without spaces, or what stands between them.
struct Piece {
  std::string_view text;
  Script script = Script::none;

  bool is_unspaced() const { return script >= Script::kanji; }
};

Script script_of(char32_t letter) {
  if (!is_letter_or_digit(letter)) {
    const bool is_symbol = utf8proc_category(static_cast<utf8proc_int32_t>(letter)) == UTF8PROC_CATEGORY_SO;
    return is_symbol ? Script::symbol : Script::none;
  }
  if (letter >= 0x3041 && letter <= 0x309F) return Script::hiragana;
  if (letter >= 0x30A0 && letter <= 0x30FF) return Script::katakana;
  return is_cjk(letter) ? Script::kanji : Script::spaced;  // Hangul is treated as kanji are.
}

std::vector<Piece> pieces_of(std::string_view folded) {
  std::vector<Piece> pieces;
  while (!folded.empty()) {
    const CodePoint next = first_code_point(folded);
    const Script script = next.valid ? script_of(next.value) : Script::none;
    if (script <= Script::spaced && !pieces.empty() && pieces.back().script == script) {
      pieces.back().text = {pieces.back().text.data(), pieces.back().text.size() + next.size};
    } else {
      pieces.push_back({folded.substr(0, next.size), script});
    }
    folded.remove_prefix(next.size);
  }
  return pieces;
}

std::string pair_at(const std::vector<Piece>& pieces, std::size_t at) {
  return std::string(pieces[at].text).append(pieces[at + 1].text);
}

// A run of one script is the best guess at a word without a dictionary.
void add_run(std::vector<QueryTerm>& terms, const std::vector<Piece>& pieces, std::size_t from,
             std::size_t to) {
  constexpr double kHiraganaWeight = 0.35;
  const Script script = pieces[from].script;
  const auto size = static_cast<double>(to - from);
  const bool is_kanji = script == Script::kanji;
  if (to - from == 1 && script != Script::hiragana && is_among(pieces[from].text, kStopWords)) return;
  if (to - from == 1 && script != Script::hiragana) terms.push_back({std::string(pieces[from].text)});
  // Two kanji make a word, or four katakana. Kanji mean something alone too, and share the weight with pairs.
  const double of_pairs = is_kanji ? std::max(1.0, size / 2) / 2 : std::max(1.0, size / 4);
  for (std::size_t at = from; at + 1 < to; ++at) {
    std::string pair = pair_at(pieces, at);
    if (script != Script::hiragana) {
      terms.push_back({std::move(pair), of_pairs / (size - 1)});
    } else if (!contains(kJapaneseGrammar, pair)) {
      terms.push_back({.text = std::move(pair), .weight = kHiraganaWeight, .may_be_grammar = true});
    }
  }
  for (std::size_t at = from; is_kanji && size > 1 && at < to; ++at) {
    if (!is_among(pieces[at].text, kStopWords))
      terms.push_back({std::string(pieces[at].text), of_pairs / size});
  }
  if (is_kanji && to < pieces.size() && pieces[to].script == Script::hiragana &&
      !is_among(pieces[to].text, kJapaneseParticles)) {
    terms.push_back({.text = pair_at(pieces, to - 1), .weight = kHiraganaWeight, .may_be_grammar = true});
  }
}

std::vector<QueryTerm> content_terms(const std::vector<Piece>& pieces) {
  std::vector<QueryTerm> terms;
  for (std::size_t from = 0, to = 1; from < pieces.size(); from = to++) {
    const Piece& piece = pieces[from];
    if (piece.is_unspaced()) {
      while (to < pieces.size() && pieces[to].script == piece.script) ++to;
      add_run(terms, pieces, from, to);
    } else if (piece.script != Script::none && !is_among(piece.text, kStopWords)) {
      terms.push_back({.text = std::string(piece.text), .is_word = piece.script == Script::spaced});
    }
  }
  return terms;
}

constexpr auto kEndings = std::to_array<std::string_view>({"ies", "ied", "ing", "es", "ed", "s", "e", "y"});

std::string_view without_ending(std::string_view word) {
  constexpr std::size_t kMinStem = 3;
  for (const std::string_view ending : kEndings) {
    if (word.ends_with(ending) && !word.ends_with("ss") && word.size() >= ending.size() + kMinStem)
      return word.substr(0, word.size() - ending.size());
  }
  return word;
}

// Hiragana after a word is its ending, unless a particle comes first. What then follows may be a name.
std::string_view word_in_hiragana(std::string_view run, bool follows_word) {
  constexpr std::size_t kKanaBytes = 3;
  if (follows_word && !is_among(run.substr(0, kKanaBytes), "は が を の に と も")) return "";
  if (follows_word) run.remove_prefix(kKanaBytes);
  for (const std::string_view ending : {"です", "でし", "ます", "だよ", "って", "という", "といい"})
    run = run.substr(0, run.find(ending));
  return run.size() < 2 * kKanaBytes || contains(kJapaneseGrammar, run) ? "" : run;
}

}  // namespace

std::vector<std::string> content_words(std::string_view folded) {
  constexpr std::size_t kMaxCompound = 4;
  const std::vector<Piece> pieces = pieces_of(folded);
  std::vector<std::string> words;
  for (std::size_t from = 0, to = 1; from < pieces.size(); from = to++) {
    const Script script = pieces[from].script;
    while (pieces[from].is_unspaced() && to < pieces.size() && pieces[to].script == script) ++to;
    const std::string_view run(pieces[from].text.begin(), pieces[to - 1].text.end());
    if (script == Script::kanji && to - from > kMaxCompound) {  // Or Chinese, which has no other script.
      for (std::size_t at = from; at + 1 < to; at += 2) words.push_back(pair_at(pieces, at));
    } else if (script == Script::hiragana) {
      words.emplace_back(word_in_hiragana(run, from > 0 && pieces[from - 1].script != Script::none));
    } else if (script != Script::none && !is_among(run, kStopWords) && !is_among(run, "ユーザー ユーザ 覚")) {
      words.emplace_back(without_ending(run));
    }
  }
  std::erase(words, "");
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

// A term has only letters, digits and symbols, so it cannot end its quotes.
std::string expression_for(std::string_view word) {
  const std::vector<Piece> pieces = pieces_of(word);
  std::vector<std::string> terms;
  if (pieces.size() > 1) {
    for (std::size_t at = 0; at + 1 < pieces.size(); ++at) terms.push_back(pair_at(pieces, at));
    return fmt::format("\"{}\"", join(terms, "\" AND \""));
  }
  terms.emplace_back(word);
  for (const std::string_view ending : kEndings) terms.push_back(std::string(word).append(ending));
  return fmt::format("\"{}\"", join(terms, "\" OR \""));
}

std::string fold_for_search(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return ascii_lower(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                                  UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return ascii_lower(text);
  std::string bare;
  for (std::string_view rest(reinterpret_cast<const char*>(mapped), size); !rest.empty();) {
    const CodePoint next = first_code_point(rest);
    // Not every mark: those of kana make another sound.
    if (next.value < 0x300 || next.value > 0x36F) bare += rest.substr(0, next.size);
    rest.remove_prefix(next.size);
  }
  return compose(bare);
}

IndexTerms index_terms(std::string_view text) {
  const std::string folded = fold_for_search(text);
  const std::vector<Piece> pieces = pieces_of(folded);
  IndexTerms terms;
  const auto add = [&](std::string_view term) {
    terms.text.append(term).push_back(' ');
    ++terms.count;
  };
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    if (pieces[at].script != Script::none) add(pieces[at].text);
    if (at + 1 < pieces.size() && pieces[at].is_unspaced() && pieces[at + 1].is_unspaced())
      add(pair_at(pieces, at));
  }
  return terms;
}

std::vector<QueryTerm> query_terms(std::string_view query) {
  constexpr std::size_t kMaxBytes = 4096;
  constexpr std::size_t kMaxTerms = 48;
  constexpr double kStopWordWeight = 0.02;
  query = utf8_head(query, kMaxBytes);
  const std::string folded = fold_for_search(query);
  std::vector<QueryTerm> terms = content_terms(pieces_of(folded));
  if (terms.empty()) {
    const IndexTerms all = index_terms(query);
    for (const std::string_view term : split(all.text, ' ')) {
      if (!term.empty()) terms.push_back({std::string(term), kStopWordWeight});
    }
  }
  std::vector<QueryTerm> distinct;
  for (QueryTerm& term : terms) {
    if (distinct.size() < kMaxTerms && std::ranges::count(distinct, term.text, &QueryTerm::text) == 0)
      distinct.push_back(std::move(term));
  }
  return distinct;
}

std::string excerpt(std::string_view text, const std::vector<QueryTerm>& terms, std::size_t bytes) {
  constexpr std::size_t kStemBytes = 5;
  text = trim(text);
  if (text.size() <= bytes) return std::string(text);
  std::string_view best = text;
  double best_weight = 0;
  for (std::size_t from = 0; from < text.size(); from += std::max<std::size_t>(bytes / 4, 1)) {
    std::string_view rest = utf8_tail(text, text.size() - from);
    if (const std::size_t space = rest.substr(0, 20).find(' '); from > 0 && space != std::string_view::npos)
      rest.remove_prefix(space + 1);
    // Judged by its start, so that what follows the terms is shown too.
    const std::string start = fold_for_search(utf8_head(rest, bytes / 2));
    double weight = 0;
    for (const QueryTerm& term : terms) {
      if (contains(start, term.is_word ? utf8_head(term.text, kStemBytes) : term.text)) weight += term.weight;
    }
    if (weight > best_weight) std::tie(best, best_weight) = std::pair(rest, weight);
  }
  return std::string(best.size() < text.size() ? "…" : "")
      .append(utf8_head(best, bytes))
      .append(best.size() > bytes ? "…" : "");
}

}  // namespace automata::memory
