#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Turns text into the terms of the word index. English stems are left to SQLite.
namespace automata::memory {

/// NFKC and case folding, without the accents of Latin, Greek and Cyrillic letters.
std::string fold_for_search(std::string_view text);

struct IndexTerms {
  std::string text;  ///< With a space after each.
  std::size_t count = 0;
};

/// Words, and for scripts without spaces every character and every pair.
IndexTerms index_terms(std::string_view text);

/// The words of folded text that carry its meaning, sorted and distinct. Each is a part of the text: an
/// English word without its ending, or a run of one Japanese script.
std::vector<std::string> content_words(std::string_view folded);

/// An FTS5 expression that matches the terms of every text that has this content word.
std::string expression_for(std::string_view word);

struct QueryTerm {
  std::string text;
  double weight = 1;  ///< The terms of one word add up to about 1.
  bool is_word = false;
  bool may_be_grammar = false;  ///< A memory that lacks it is not penalised.
};

/// Distinct, and without stop words unless there is nothing else. Of a long query only the start counts.
std::vector<QueryTerm> query_terms(std::string_view query);

/// About `bytes` of the text, from where it has most of the terms, with "…" for what is left out.
std::string excerpt(std::string_view text, const std::vector<QueryTerm>& terms, std::size_t bytes);

}  // namespace automata::memory
