#include "front/web/headers.hpp"

#include "base/text.hpp"
#include "net/url.hpp"

namespace automata::web {
namespace {

HttpHeaders guarded_headers(const std::string& content_type, const std::string& policy,
                            const std::string& caching) {
  return {{"Content-Type", content_type},
          {"Content-Security-Policy",
           "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " + policy},
          {"Cache-Control", caching},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"}};
}

// Some versions of Safari do not count them as 'self'. A policy has no way to write an IPv6 address.
std::string own_sockets(const std::string& authority) {
  const std::string host = ascii_lower(authority);
  if (host.empty() || host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.:-") != std::string::npos)
    return "";
  return " ws://" + host + " wss://" + host;
}

}  // namespace

HttpHeaders page_headers(const std::string& content_type, const std::string& authority) {
  HttpHeaders headers =
      guarded_headers(content_type,
                      "script-src 'self'; style-src 'self'; img-src 'self' blob: data:; media-src blob:; "
                      "manifest-src 'self'; require-trusted-types-for 'script'; connect-src 'self'" +
                          own_sockets(authority),
                      "no-cache");
  headers["Cross-Origin-Opener-Policy"] = "same-origin";
  return headers;
}

HttpHeaders data_headers(const std::string& content_type) {
  // A plot in SVG carries its own styles and images.
  return guarded_headers(content_type, "style-src 'unsafe-inline'; img-src data:; sandbox", "no-store");
}

HttpHeaders download_headers(const std::string& name, const std::string& content_type) {
  HttpHeaders headers = data_headers(content_type);
  headers["Content-Disposition"] =
      "attachment; filename*=UTF-8''" + encode_url_path(replace_all(name, "/", "-"));
  return headers;
}

}  // namespace automata::web
