#include "workspace/secrets.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"

namespace automata {
namespace {

bool is_ascii_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// The runs of letters, digits and `joiners`.
std::vector<std::string_view> runs_of_text(std::string_view text, std::string_view joiners = "") {
  const auto belongs = [&](char byte) {
    return is_ascii_alphanumeric(byte) || joiners.find(byte) != std::string_view::npos;
  };
  std::vector<std::string_view> runs;
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), belongs)) != text.end();) {
    const auto end = std::find_if_not(at, text.end(), belongs);
    runs.emplace_back(at, end);
    at = end;
  }
  return runs;
}

bool is_secret_word(std::string_view word) {
  return word.ends_with("key") || word.ends_with("keys") || word.ends_with("token") ||
         (word.ends_with("pass") && !word.ends_with("bypass")) || contains(word, "secret") ||
         contains(word, "passw") || contains(word, "passphrase") || contains(word, "credential") ||
         is_among(word, "auth authorization pat pin pw");
}

bool holds_url_login(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string_view::npos; at += 3) {
    const std::string_view rest = text.substr(at + 3);
    const std::string_view authority = rest.substr(0, rest.find_first_of("/ \t\n"));
    if (!contains(authority, "@")) continue;
    // Over HTTP a token may stand for the user. Elsewhere, as in ssh://git@host, a bare name is only that.
    const std::string_view before = text.substr(0, at);
    if (before.ends_with("http") || before.ends_with("https") ||
        contains(authority.substr(0, authority.rfind('@')), ":") || holds_random_word(authority)) {
      return true;
    }
  }
  return false;
}

// `rest` follows the name, as in name=value, "name": "value", <name>value and --name value.
bool is_given_a_value(std::string_view name, std::string_view rest) {
  const std::size_t start = rest.find_first_not_of("\"' \t=:>");
  if (start == std::string_view::npos || !is_ascii_alphanumeric(rest[start])) return false;
  if (!name.starts_with("--") && rest.substr(0, start).find_first_of("=:>") == std::string_view::npos)
    return false;
  const std::string_view value = rest.substr(start, rest.find_first_of("\"' \t\r\n,<", start) - start);
  const bool is_version = contains(value, ".") && value.find_first_not_of("0123456789.") == std::string::npos;
  return !is_version && !is_among(value, "true false");
}

}  // namespace

bool is_secret_variable(std::string_view name) {
  const std::string lower = ascii_lower(name);
  return lower.ends_with("_pwd") || std::ranges::any_of(runs_of_text(lower), is_secret_word);
}

bool holds_credential(std::string_view text) {
  if (contains(text, "PRIVATE KEY-----") || holds_url_login(text)) return true;
  const std::string lower = ascii_lower(text);
  return std::ranges::any_of(runs_of_text(lower, "_-."), [&](std::string_view name) {
    // By its last word, as `credential-provider` names a program.
    const std::string_view rest = std::string_view(lower).substr(name.data() - lower.data() + name.size());
    return is_given_a_value(name, rest) && is_secret_word(name.substr(name.find_last_of("_-.") + 1));
  });
}

bool holds_random_word(std::string_view text) {
  const auto is_random = [](std::string_view word) {
    constexpr std::size_t kShortest = 16;
    const auto digits = std::ranges::count_if(word, [](char byte) { return byte >= '0' && byte <= '9'; });
    const auto capitals = std::ranges::count_if(word, [](char byte) { return byte >= 'A' && byte <= 'Z'; });
    return word.size() >= kShortest && (digits >= 2 || capitals * 3 >= std::ssize(word));
  };
  const auto is_uuid = [](std::string_view word) {
    return word.size() == 36 && word.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
  };
  return std::ranges::any_of(runs_of_text(text), is_random) ||
         std::ranges::any_of(runs_of_text(text, "-"), is_uuid);
}

}  // namespace automata
