#include "workspace/credentials.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "net/url.hpp"
#include "os/files.hpp"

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

constexpr std::string_view kSystemVariables =
    "user logname shell hostname lang language tz term colorterm display ls_colors editor visual pager "
    "browser ci cc cxx cpp fc f77 ld ar as nm ranlib strip objcopy libs ldlibs cross_compile sdkroot "
    "source_date_epoch mflags makefiles prefix destdir gobin gocache goos goarch goamd64 goarm goenv "
    "gomodcache goroot goprivate gonoproxy gonosumdb gosumdb goinsecure gotoolchain gowork goexperiment "
    "godebug go111module rustc rustdoc rubyopt rubylib perl5lib perl5opt cudacxx cudahostcxx cudaarchs";

// The first word of the name.
constexpr std::string_view kToolFamilies =
    "lc xdg dbus wayland ld dyld locale nix guix homebrew macosx git cmake ninja meson pkg ccache sccache "
    "vcpkg conan llvm clang gcc asan ubsan tsan lsan gtest ctest cuda rocm hip hsa omp mkl openblas qt gtk "
    "python pip pipx uv pyenv conda mamba poetry pytest virtual tox node npm nvm fnm volta pnpm yarn "
    "corepack bun deno cargo rust rustc rustup cgo java jdk maven gradle android ruby rbenv gem perl r "
    "julia opam ocaml dotnet asdf mise";

// The last word of the name, which says what kind of value it has.
constexpr std::string_view kOrdinaryKinds =
    "env environment mode stage profile level log debug format locale encoding timezone region zone version "
    "arch target platform backend engine driver provider module settings config type model name host port "
    "home root dir directory folder file prefix options opts args features devices threads jobs workers size "
    "timeout mirror registry index";

bool is_known_to_builds(std::string_view name) {
  const std::vector<std::string_view> words = split(name, '_');
  return is_among(name, kSystemVariables) || name.starts_with("python") || name.ends_with("flags") ||
         name.ends_with("path") || name.ends_with("proxy") ||
         (words.size() > 1 &&
          (is_among(words.front(), kToolFamilies) || is_among(words.back(), kOrdinaryKinds)));
}

// Base64 can begin with a slash too, but not with a directory that exists.
bool names_a_path(std::string_view value) {
  if (value.starts_with("./") || value.starts_with("../") || value.starts_with("~/")) return true;
  std::error_code ignored;
  return value.starts_with('/') && fs::exists(value.substr(0, value.find_first_of("/:", 1)), ignored);
}

// The path of a webhook is its password, so only a service on this machine may have one.
bool is_bare_address(std::string_view value) {
  const std::size_t scheme_end = value.find("://");
  if (scheme_end == std::string_view::npos || value.find_first_of("?# ") != std::string_view::npos)
    return false;
  const std::string_view rest = value.substr(scheme_end + 3);
  if (rest.starts_with('/') || rest.find('/') >= rest.size() - 1) return true;
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const auto url = parse_url("http://" + std::string(authority.substr(authority.rfind('@') + 1)));
  return url && url->is_loopback();
}

// Too short for a password, or a word that everybody uses.
bool is_plain_value(std::string_view value) {
  const auto has_only = [&](std::string_view bytes) {
    return value.find_first_not_of(bytes) == std::string::npos;
  };
  return value.size() <= 3 || (value.size() <= 5 && has_only("0123456789")) ||
         (value.size() <= 15 && contains(value, ".") && has_only("0123456789.")) ||
         (value.size() <= 7 && has_only("abcdefghijklmnopqrstuvwxyz")) ||
         is_among(ascii_lower(value),
                  "true false none debug info warn error development production localhost disabled");
}

// A path may hold a digest, as all of Nix's do, and so may a compiler's flag that names one.
bool shows_a_key(std::string_view value) {
  const auto is_key = [](std::string_view part) {
    const std::size_t slash = std::min(part.find('/'), part.size());
    return holds_random_word(names_a_path(part.substr(slash)) ? part.substr(0, slash) : part);
  };
  return std::ranges::any_of(split(value, ' '), [&](std::string_view word) {
    if (contains(word, "://")) return holds_random_word(word);
    const std::string_view user = word.substr(0, word.find('@'));
    const bool has_login = user != word && contains(user, ":") && !contains(user, "/");
    return has_login || std::ranges::any_of(split(word, ':'), is_key);
  });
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
    constexpr std::size_t kMinLength = 16;
    const auto digits = std::ranges::count_if(word, [](char byte) { return byte >= '0' && byte <= '9'; });
    const auto capitals = std::ranges::count_if(word, [](char byte) { return byte >= 'A' && byte <= 'Z'; });
    return word.size() >= kMinLength && (digits >= 2 || capitals * 3 >= std::ssize(word));
  };
  const auto is_uuid = [](std::string_view word) {
    return word.size() == 36 && word.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
  };
  return std::ranges::any_of(runs_of_text(text), is_random) ||
         std::ranges::any_of(runs_of_text(text, "-"), is_uuid);
}

bool is_harmless_variable(std::string_view name, std::string_view value) {
  if (is_among(name, "HOME PATH PWD")) return true;
  const std::string lower = ascii_lower(name);
  // These settings for git may hold a token, and git fails if only a part of them is there.
  if (is_among(lower, "git_config_count git_config_parameters") || lower.starts_with("git_config_value_"))
    return false;
  if (is_secret_variable(name) || holds_credential(value)) return false;
  if (names_a_path(value) && !contains(value, "://")) return true;
  if (shows_a_key(value)) return false;
  return is_known_to_builds(lower) || is_plain_value(value) || is_bare_address(value);
}

bool is_proxy_variable(std::string_view name) {
  return ascii_lower(name).ends_with("_proxy") && !is_secret_variable(name);
}

}  // namespace automata
