#include "workspace/secret_values.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

#include "automata/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "net/url.hpp"
#include "workspace/credentials.hpp"

namespace automata {
namespace {

constexpr auto kNotFound = std::string_view::npos;
constexpr std::string_view kPemBegin = "-----BEGIN ";
constexpr std::size_t kMinTokenLength = 16;

bool is_digit_byte(unsigned char byte) { return std::isdigit(byte) != 0; }
bool is_upper_byte(unsigned char byte) { return byte >= 'A' && byte <= 'Z'; }
bool is_lower_byte(unsigned char byte) { return byte >= 'a' && byte <= 'z'; }
bool is_word_byte(unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; }
bool is_key_byte(char byte) { return is_word_byte(byte) || byte == '_' || byte == '.' || byte == '-'; }

std::vector<std::string_view> pieces_between(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = text.find_first_not_of(separators); at != kNotFound;) {
    const std::size_t end = text.find_first_of(separators, at);
    pieces.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return pieces;
}

// Whether a run of letters and digits is a word, a small number or a version, as in "gpt-4o".
bool reads_as_word(std::string_view run) {
  if (run.size() <= 4) return true;
  const std::string_view stem = run.substr(0, run.find_last_not_of("0123456789") + 1);
  if (stem.empty()) return run.size() <= 5;
  return run.size() - stem.size() <= 2 && count_characters(stem) < 20 &&
         std::ranges::none_of(stem, is_digit_byte) &&
         (std::ranges::none_of(stem, is_lower_byte) || std::ranges::count_if(stem, is_upper_byte) <= 2);
}

bool looks_random(std::string_view text) {
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at, text.end(), is_word_byte);
    if (!reads_as_word({at, end})) return true;
    at = std::find_if(end, text.end(), is_word_byte);
  }
  return false;
}

// Of "scheme://user:password@host". The password may hold an @ or a / that nobody has escaped.
std::string_view password_in_url(std::string_view text) {
  const std::size_t scheme = text.find("://");
  if (scheme == kNotFound) return {};
  text.remove_prefix(scheme + 3);
  const std::size_t colon = text.find_first_of(":/");
  const std::size_t end = text.rfind('@');
  if (end == kNotFound || colon >= end || text[colon] != ':') return {};
  return text.substr(colon + 1, end - colon - 1);
}

bool names_a_secret(std::string_view key) {
  std::string name(key);
  std::ranges::replace_if(name, [](char byte) { return !is_word_byte(byte); }, '_');
  return is_secret_variable(name) || ascii_lower(name) == "pwd" || ascii_lower(name).ends_with("_pw");
}

class ValueScanner {
 public:
  explicit ValueScanner(std::string_view file) : file_(file), rest_(file) { consume(rest_, kByteOrderMark); }

  std::vector<ValueSpan> scan() {
    while (!rest_.empty()) {
      const std::string_view line = first_line(rest_);
      rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
      read_line(trim(line));
    }
    return std::move(values_);
  }

 private:
  struct Assignment {
    std::string_view key;
    std::string_view value;  // To the end of its line.
  };

  static std::optional<Assignment> assignment_in(std::string_view line) {
    for (const std::string_view word : {"export ", "declare -x ", "set ", "- "}) {
      if (consume(line, word)) line = trim(line);
    }
    const bool is_quoted = consume(line, "\"");
    // npm's keys begin with a registry's address or a scope.
    const bool is_npm = line.starts_with("//") || line.starts_with('@');
    const std::string_view key =
        is_npm ? line.substr(0, line.find_first_of("= "))
               : std::string_view(line.begin(), std::ranges::find_if_not(line, is_key_byte));
    line.remove_prefix(key.size());
    if (key.empty() || (is_quoted && !consume(line, "\""))) return std::nullopt;
    line = trim(line);
    if (!consume(line, "=") && !((is_quoted || line == ":" || line.starts_with(": ")) && consume(line, ":")))
      return std::nullopt;
    const bool is_base64 = (line.empty() || line == "=") && !contains(key, "_") && looks_random(key);
    if (is_base64) return std::nullopt;
    return Assignment{key, line};
  }

  void read_line(std::string_view line) {
    if (std::ranges::none_of(line, is_word_byte)) return;
    if (line.starts_with('#') || line.starts_with(';') || line.starts_with("// ")) return read_comment(line);
    if (line.starts_with(kPemBegin)) return read_pem("", line);
    if (line.starts_with('[') && line.ends_with(']') && !looks_random(line)) return;  // A section.
    if (const auto assignment = assignment_in(line)) return read_value(*assignment, /*may_continue=*/true);
    add("", line);
  }

  void read_comment(std::string_view comment) {
    const std::string_view text =
        comment.substr(std::min(comment.find_first_not_of("#;/ \t"), comment.size()));
    const auto assignment = assignment_in(text);
    // "Note: ..." is prose.
    if (assignment && (assignment->value.data()[-1] == '=' || names_a_secret(assignment->key)))
      return read_value(*assignment, /*may_continue=*/false);
    for (const std::string_view word : pieces_between(text, " \t\"'`()<>,")) {
      const bool is_token = word.size() >= kMinTokenLength && looks_random(word) && !contains(word, "://") &&
                            count_characters(word) == word.size();
      if (is_token || !password_in_url(word).empty()) add("", word);
    }
  }

  void read_value(const Assignment& assignment, bool may_continue) {
    const std::string_view value = trim(assignment.value);
    if (value.empty() || is_among(value, "{ [ | |- > >-")) return;
    if (may_continue && value.starts_with(kPemBegin)) return read_pem(assignment.key, value);
    if (contains("\"'`", value.substr(0, 1)) &&
        read_quoted(assignment.key, may_continue ? from(value) : value))
      return;
    const std::size_t comment = std::min(value.find(" #"), value.find("\t#"));
    if (value.starts_with("# ")) return add_comment(value);
    add(assignment.key, trim_end(value.substr(0, comment)));
    if (comment != kNotFound) add_comment(value.substr(comment));
  }

  // False unless the quote is closed, with no more than a comma or a comment after it.
  bool read_quoted(std::string_view key, std::string_view text) {
    const bool is_triple = text.starts_with(R"(""")") || text.starts_with("'''");
    const std::string_view quote = text.substr(0, is_triple ? 3 : 1);
    text.remove_prefix(quote.size());
    std::size_t end = 0;
    while (end < text.size() && !text.substr(end).starts_with(quote))
      end += text[end] == '\\' && quote == "\"" ? 2 : 1;
    if (end >= text.size()) return false;
    const std::string_view after = first_line(text.substr(end + quote.size()));
    const std::string_view tail = trim(after);
    if (!tail.empty() && tail != "," && tail != ";" && !tail.starts_with('#')) return false;
    add(key, text.substr(0, end));
    if (tail.starts_with('#')) add_comment(tail);
    rest_ = from(after).substr(after.size());
    return true;
  }

  void read_pem(std::string_view key, std::string_view line) {
    const std::string_view all = from(line);
    const std::size_t last = all.find("-----END ");
    const std::string_view block =
        last == kNotFound ? trim_end(all) : all.substr(0, last + first_line(all.substr(last)).size());
    const bool is_public = line.ends_with("CERTIFICATE-----") || line.ends_with("PUBLIC KEY-----");
    if (!key.empty() || !is_public || last == kNotFound) add(key, block);
    rest_ = all.substr(block.size());
  }

  // What follows a value. It is not read for assignments, so that comments cannot nest.
  void add_comment(std::string_view comment) {
    for (const std::string_view word : pieces_between(comment, " \t#")) {
      if (word.size() >= kMinTokenLength && looks_random(word) && count_characters(word) == word.size())
        add("", word);
    }
  }

  std::string_view from(std::string_view part) const { return file_.substr(part.data() - file_.data()); }

  void add(std::string_view key, std::string_view value) {
    if (!value.empty())
      values_.push_back(
          {std::string(key), static_cast<std::size_t>(value.data() - file_.data()), value.size()});
  }

  std::string_view file_;
  std::string_view rest_;
  std::vector<ValueSpan> values_;
};

std::string without_escapes(std::string_view value) {
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool is_escape =
        value[at] == '\\' && at + 1 < value.size() && contains("n\"'\\$` ", value.substr(at + 1, 1));
    if (is_escape) ++at;
    text += is_escape && value[at] == 'n' ? '\n' : value[at];
  }
  return text;
}

// As in "Server=db;Password=...", "?token=...", "Bearer ..." or a webhook's path.
void add_inner_secrets(std::string_view line, std::vector<std::string>& forms) {
  if (const std::string_view password = password_in_url(line); can_be_secret("password", password)) {
    forms.emplace_back(password);
    forms.push_back(decode_url_path(password));
  }
  std::string_view previous;
  for (const std::string_view pair : pieces_between(line, ";&? \t")) {
    if (std::exchange(previous, pair) == "password" && can_be_secret("password", pair))
      forms.emplace_back(pair);  // As in .netrc.
    const std::size_t equals = pair.find('=');
    if (equals != kNotFound && names_a_secret(pair.substr(0, equals)) &&
        can_be_secret("password", pair.substr(equals + 1)))
      forms.emplace_back(pair.substr(equals + 1));
  }
  for (const std::string_view piece : pieces_between(line, " \t\"'`,;:=&?@/{}[]()")) {
    if (piece.size() >= kMinTokenLength && looks_random(piece)) forms.emplace_back(piece);
  }
}

// As JSON, Python's repr and a shell print it between quotes.
void add_quoted_forms(const std::string& value, std::vector<std::string>& forms) {
  for (const bool only_ascii : {false, true}) {
    const std::string quoted = Json(value).dump(-1, ' ', only_ascii, Json::error_handler_t::replace);
    forms.push_back(quoted.substr(1, quoted.size() - 2));
  }
  for (const std::string_view escaped : {"\\", "\\'", "\\\"$`"}) {
    std::string& form = forms.emplace_back();
    for (const char letter : value)
      form.append(escaped.find(letter) == std::string_view::npos ? "" : "\\") += letter;
  }
  forms.push_back(replace_all(value, "'", R"('\'')"));
}

}  // namespace

std::vector<ValueSpan> find_values(std::string_view file) { return ValueScanner(file).scan(); }

bool can_be_secret(std::string_view key, std::string_view value) {
  const bool is_reference = value.starts_with("${") && value.find('}') == value.size() - 1;
  if (value.size() < 4 || is_reference || is_among(ascii_lower(value), "true false none null")) return false;
  if (!password_in_url(value).empty()) return true;
  const bool is_address = contains(value, "://") || value.starts_with('/') || value.starts_with("./");
  if (names_a_secret(key) && !is_address) {
    const bool is_simple =
        std::ranges::all_of(value, is_digit_byte) || std::ranges::all_of(value, is_lower_byte);
    // AUTH_PROVIDER or TOKEN_EXPIRY more often says something about a secret than is one.
    const bool ends_in_secret_word =
        names_a_secret(key.substr(key.find_last_of("_.-") + 1)) || !is_secret_variable(key);
    return !is_simple || value.size() >= (ends_in_secret_word ? 6U : 8U);
  }
  if (value.size() < 8) return false;
  const bool has_odd_signs = value.find_first_of("!#$%^*~") != kNotFound && !contains(value, "${");
  const bool is_one_piece = !is_address && !contains(value, " ") && count_characters(value) == value.size();
  return looks_random(value) || (is_one_piece && (has_odd_signs || value.size() >= 20));
}

std::vector<std::string> secret_forms(std::string_view key, std::string_view value) {
  std::vector<std::string> forms;
  const std::string plain = without_escapes(value);
  if (can_be_secret(key, value)) forms = {std::string(value), plain};
  const std::vector<std::string_view> lines = pieces_between(plain, "\r\n");
  for (std::string_view line : lines) {
    line = trim(line);
    if (line.starts_with("-----")) continue;
    if (lines.size() > 1 && can_be_secret(key, line)) forms.emplace_back(line);
    add_inner_secrets(line, forms);
  }
  for (const std::string& form : std::vector(forms)) add_quoted_forms(form, forms);
  std::ranges::sort(forms);
  forms.erase(std::ranges::unique(forms).begin(), forms.end());
  return forms;
}

}  // namespace automata
