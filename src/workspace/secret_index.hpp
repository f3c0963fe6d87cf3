#pragma once

#include <bitset>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace automata {

/// Finds any of many secrets in a text, in one pass.
class SecretIndex {
 public:
  enum class Status { unchecked, secret, committed };

  struct Secret {
    std::string mask;
    Status status = Status::unchecked;
  };
  using Item = std::map<std::string, Secret, std::less<>>::value_type;

  struct Match {
    std::size_t offset = 0;
    std::size_t size = 0;  ///< Less than the secret's, if that was cut short.
    Item* item = nullptr;
  };

  bool empty() const { return secrets_.empty(); }
  bool contains(std::string_view value) const { return secrets_.contains(value); }
  /// `value` has at least four bytes.
  void add(const std::string& value, std::string mask);

  /// In order, the longest at each place; they may overlap. Committed values are skipped. With
  /// `allow_truncated`, a long prefix counts too, where the line ends or an ellipsis follows.
  std::vector<Match> find(std::string_view text, bool allow_truncated);

 private:
  Match longest_at(std::string_view text, std::size_t at, bool allow_truncated);

  std::map<std::string, Secret, std::less<>> secrets_;
  std::bitset<std::size_t{1} << 16> prefixes_;  ///< A hash of each one's first four bytes.
};

}  // namespace automata
