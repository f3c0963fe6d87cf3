#include "media/web_download.hpp"

#include <algorithm>
#include <clocale>

#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "media/file_kind.hpp"
#include "net/address.hpp"
#include "net/http_client.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace automata {
namespace {

// While it lives, C libraries on this thread take text to be UTF-8. Without such a locale it does nothing.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  ~Utf8Locale() {
    uselocale(before_);
    if (utf8_ != nullptr) freelocale(utf8_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t utf8_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(utf8_);
};

constexpr std::size_t kMaxPageBytes = std::size_t{16} << 20;

// Decides on each connection, and records whether it caused a failure.
class AddressGuard {
 public:
  explicit AddressGuard(const std::vector<std::string>& allowed) : allowed_(allowed) {}

  bool admits(const std::string& url_text, const std::string& address) {
    const std::optional<Url> url = parse_url(url_text);
    if (!url) return false;
    if (url != latest_) admitted_ = false;
    latest_ = url;
    const bool admitted = !is_private_address(address) || is_listed_host(allowed_, *url, address);
    admitted_ = admitted_ || admitted;
    return admitted;
  }

  void throw_if_it_refused() const {
    if (!latest_ || admitted_) return;
    throw Error(prompt("fetch.private", fmt::arg("host", host_in_url(latest_->host)),
                       fmt::arg("port", latest_->port)));
  }

 private:
  const std::vector<std::string>& allowed_;
  std::optional<Url> latest_;
  bool admitted_ = false;  ///< At one of its addresses at least.
};

[[noreturn]] void refuse_status(int status) {
  const bool is_barred = status == 401 || status == 403 || status == 429 || status == 451;
  const char* const reason = status == 404 || status == 410 ? "fetch.not_found"
                             : is_barred                    ? "fetch.barred"
                                                            : "fetch.status";
  throw Error(prompt(reason, fmt::arg("status", status)));
}

// Rejects by the headers where it can, before the body is downloaded.
void take_headers(WebFile& file, int status, const HttpHeaders& headers) {
  if (status / 100 != 2) refuse_status(status);
  file.content_type = header_in(headers, "content-type");
  const std::string type = file.media_type();
  const std::string family = type.substr(0, type.find('/'));
  if (is_among(family, "image audio video font"))
    throw Error(prompt("page.not_text", fmt::arg("kind", "of the type " + family)));
  if (content_length_in(headers) > kMaxMediaBytes) throw Error(prompt("fetch.too_large"));
}

void take_body(WebFile& file, std::string_view bytes) {
  if (file.bytes.append(bytes).size() <= kMaxPageBytes) return;
  if (file.bytes.size() > kMaxMediaBytes || kind_of(file.bytes).family != FileKind::Family::pdf)
    throw Error(prompt("fetch.too_large"));
}

bool environment_names_proxy() {
  return std::ranges::any_of(current_environment(), [](const auto& variable) {
    return !variable.second.empty() &&
           is_among(ascii_lower(variable.first), "http_proxy https_proxy all_proxy");
  });
}

// "example.com:8080/a" has none, and "mailto:a@example.com" has one.
bool has_scheme(std::string_view url) {
  const std::size_t mark = url.find_first_of(":/?#[");
  return mark != std::string_view::npos && url[mark] == ':' &&
         url.find_first_of("0123456789", mark) != mark + 1;
}

}  // namespace

std::string WebFile::media_type() const {
  return ascii_lower(trim(std::string_view(content_type).substr(0, content_type.find(';'))));
}

std::string web_url_from(std::string_view written) {
  constexpr std::size_t kMaxUrlBytes = 8000;
  if (written.size() > kMaxUrlBytes) throw Error(prompt("fetch.long_url"));
  written = trim(written);
  for (const std::string_view marks : {"<>", "\"\"", "''", "``"}) {
    if (written.size() > 1 && written.front() == marks[0] && written.back() == marks[1])
      written = written.substr(1, written.size() - 2);
  }
  std::string url = written.starts_with("ｈｔｔｐ") ? fold_width(written) : std::string(written);
  if (!has_scheme(url)) url.insert(0, "https://");
  url.resize(std::min(url.size(), url.find('#')));

  const std::size_t path = std::min(url.size(), url.find_first_of("/?", url.find(':') + 3));
  std::string escaped = url.substr(0, path);
  for (const unsigned char byte : url.substr(path))
    escaped +=
        byte > ' ' && byte < 0x7F ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  if (escaped.find('\0') != std::string::npos || !parse_url(escaped)) throw Error(prompt("fetch.bad_url"));
  return escaped;
}

WebFile download_from_web(const std::string& url, const WebRules& rules, const std::stop_token& stop) {
  WebFile file;
  AddressGuard guard(rules.allow_hosts);
  const Stopwatch running;
  const auto check_time = [&] {
    if (running.elapsed() > rules.timeout)
      throw Error(prompt("fetch.too_slow", fmt::arg("seconds", rules.timeout.count())));
    return rules.idle_timeout;
  };
  const HttpRequest request{
      .url = url,
      .follow_redirects = true,
      .idle_timeout = check_time,
      .on_data = [&](int /*status*/, std::string_view bytes) { take_body(file, bytes); },
      .headers = {{"Accept", "text/html,application/xhtml+xml,application/pdf,text/plain,*/*;q=0.5"},
                  {"Accept-Language", rules.language + ",*;q=0.5"}},
      .on_headers = [&](int status, const HttpHeaders& headers) { take_headers(file, status, headers); },
      .may_connect = std::bind_front(&AddressGuard::admits, &guard),
      .like_browser = true};
  try {
    const Utf8Locale locale;  // By which libcurl reads a host name such as 例え.jp.
    HttpResponse response = HttpClient().send(request, stop);
    if (!response.ok()) refuse_status(response.status);
    file.url = std::move(response.url);
  } catch (const NetworkError& error) {
    guard.throw_if_it_refused();
    const bool may_need_proxy = error.kind() == NetworkError::Kind::unreachable && environment_names_proxy();
    throw Error(prompt(may_need_proxy ? "fetch.failed_without_proxy" : "fetch.failed",
                       fmt::arg("cause", error.what())));
  }
  return file;
}

}  // namespace automata
