#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/key_words.hpp"

// Takes a request, in English or Japanese, apart into words and names.
namespace automata {

/// In lower case, without what stands in quotes: that is material, and says nothing of what is wanted.
/// A file name stays one word.
std::vector<std::string> words_of(std::string_view text);

/// The words that could be names in code, as they are written.
std::vector<std::string> names_of(std::string_view text);

/// Whether a request in the form of a question wants something done. `text` is narrow and in lower case.
bool asks_a_favour(std::string_view text);

/// Stricter than RequestReading::only_asks, which passes over a statement beside the question.
bool asks_without_telling(std::string_view request);

/// Whether the request only asks what, where, when, who, which or how.
bool asks_for_a_fact(std::string_view request);

/// As a word of its own: "test_a.py" does not mention "a.py".
bool mentions(std::string_view text, std::string_view name);

struct NamedFiles {
  std::vector<std::string> present;  ///< Paths, in the order in which they are named.
  std::vector<std::string> absent;
  std::vector<std::string> directories;  ///< Only those that are there.
  bool are_certain =
      true;  ///< False where a new name may be longer than it looks, or belong in some directory.
};

NamedFiles files_named_in(std::string_view text, const std::vector<std::string>& directory_files);

bool is_file_name(std::string_view word);
bool is_code_file(std::string_view name);

}  // namespace automata
