#include "workspace/secret_index.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstring>

#include "workspace/masked_text.hpp"

namespace automata {
namespace {

constexpr std::size_t kPrefixBytes = 4;

std::size_t prefix_hash(std::string_view text) {
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, &text.front(), kPrefixBytes);
  return (bytes * 2654435761U) >> 16;
}

// A password such as "postgres" is not the one in "postgresql".
bool is_inside_a_word(std::string_view text, std::size_t at, std::string_view value) {
  const auto is_alphanumeric = [](unsigned char byte) { return std::isalnum(byte) != 0; };
  const auto is_letter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  if (value.size() >= 12 || (value.size() >= 8 && !std::ranges::all_of(value, is_letter))) return false;
  const std::size_t end = at + value.size();
  return (at > 0 && is_alphanumeric(text[at - 1])) || (end < text.size() && is_alphanumeric(text[end]));
}

bool marks_truncation(std::string_view rest) {
  return rest.empty() || rest.starts_with('\n') || rest.starts_with('\r') || rest.starts_with("...") ||
         rest.starts_with("…");
}

}  // namespace

void SecretIndex::add(const std::string& value, std::string mask) {
  if (value.size() < kPrefixBytes) return;
  secrets_.emplace(value, Secret{std::move(mask)});
  prefixes_.set(prefix_hash(value));
}

std::vector<SecretIndex::Match> SecretIndex::find(std::string_view text, bool allow_truncated) {
  std::vector<Match> matches;
  std::string_view mask = find_mask(text);
  for (std::size_t at = 0; !empty() && at + kPrefixBytes <= text.size(); ++at) {
    if (&text[at] == mask.data()) {
      at += mask.size() - 1;
      mask = find_mask(text.substr(at));
    } else if (prefixes_[prefix_hash(text.substr(at))]) {
      if (const Match match = longest_at(text, at, allow_truncated); match.size > 0) matches.push_back(match);
    }
  }
  return matches;
}

SecretIndex::Match SecretIndex::longest_at(std::string_view text, std::size_t at, bool allow_truncated) {
  constexpr std::size_t kMinTruncatedBytes = 16;
  const std::string_view rest = text.substr(at);
  const std::string_view prefix = rest.substr(0, kPrefixBytes);
  Match longest;
  for (auto item = secrets_.lower_bound(prefix); item != secrets_.end() && item->first.starts_with(prefix);
       ++item) {
    const std::string& value = item->first;
    const std::size_t size = std::ranges::mismatch(value, rest).in1 - value.begin();
    // Addresses and PEM blocks begin alike.
    const bool counts = size == value.size()
                            ? !is_inside_a_word(text, at, value)
                            : allow_truncated && size >= kMinTruncatedBytes &&
                                  marks_truncation(rest.substr(size)) &&
                                  value.find("://") == std::string::npos && !value.starts_with("-----");
    if (counts && size > longest.size && item->second.status != Status::committed)
      longest = {at, size, &*item};
  }
  return longest;
}

}  // namespace automata
