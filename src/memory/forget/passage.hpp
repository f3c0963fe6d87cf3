#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Finds where in a text something is said, by its words.
namespace automata::memory {

/// As content_words() gives them.
using Words = std::vector<std::string>;

struct Clause {
  std::string_view text;
  std::string_view gap;  ///< The punctuation, space or "and" after it.
  std::string folded;
  bool is_cut = false;

  Words words() const;
  bool has(const std::string& word) const;
};

/// A text in clauses, the units that are cut out of it. The text must outlive this.
class Passage {
 public:
  explicit Passage(std::string_view text);

  std::span<Clause> clauses() { return clauses_; }
  /// How many of those words it has anywhere.
  std::size_t count(const Words& words) const;

  void cut_if(const std::function<bool(const Clause&)>& is_unwanted);
  bool has_cut() const;
  /// With one `mark` for each run of clauses that are cut.
  std::string joined(std::string_view mark) const;

 private:
  std::vector<Clause> clauses_;
};

/// The words of one short statement.
class Statement {
 public:
  explicit Statement(std::string_view text);

  const Words& words() const { return words_; }
  /// Those with three digits or more, such as a PIN. Years do not count.
  const Words& codes() const { return codes_; }

  /// The first of its words, in the given order, of which a text that says the same must have one.
  Words needed_of(Words ordered) const;
  /// A quick test on folded text. If it fails, cut_from() would find nothing.
  bool may_be_in(std::string_view folded) const;
  /// Cuts each shortest run of clauses that says the same.
  void cut_from(Passage& passage) const;

 private:
  bool is_enough(const std::function<bool(const std::string&)>& has) const;
  bool is_said_by(std::span<const Clause> run) const;

  Words words_;
  Words codes_;
  Words numbers_;  ///< The words with any digit; none unless they have three in all.
  std::size_t max_run_;
};

}  // namespace automata::memory
