#include <algorithm>

#include "base/text.hpp"
#include "front/web/assets.hpp"
#include "front/web/headers.hpp"
#include "front/web/pairing.hpp"
#include "front/web/routes/site_routes.hpp"

namespace automata::web {
namespace {

const Asset* find_asset(std::string_view path) {
  if (path == "/") path = "/index.html";
  if (path == "/voice") path = "/voice.html";
  const auto found = std::ranges::find(assets(), path, &Asset::path);
  return found == assets().end() ? nullptr : &*found;
}

void send_asset(const Guard& guard, Call& call, const Asset& asset, int status) {
  const IncomingRequest& request = call.request();
  HttpHeaders headers = page_headers(std::string(asset.content_type), request.header("host"));
  headers["ETag"] = "W/\"" + std::string(asset.digest) + "\"";
  headers["Vary"] = "Accept-Encoding";
  if (std::string removal = guard.cookie_removal(request); !removal.empty())
    headers["Set-Cookie"] = std::move(removal);
  if (status == 200 && request.header("if-none-match") == headers["ETag"])
    return call.take_reply().send(304, headers, "");
  const bool packs = !asset.gzipped.empty() && contains(request.header("accept-encoding"), "gzip");
  if (packs) headers["Content-Encoding"] = "gzip";
  call.take_reply().send(status, headers, packs ? asset.gzipped : asset.bytes);
}

void send_page(Guard& guard, const std::string& path, Call& call) {
  const std::string offered = call.query("token");
  const std::optional<Guard::SignIn> signed_in =
      guard.sign_in(std::string(trim(offered)), call.request().secure);
  // The redirect takes the token out of the address bar, and the page then takes out the key.
  if (signed_in || (offered.empty() && call.request().path() != path)) {
    HttpHeaders headers = data_headers("text/plain");
    headers["Location"] = signed_in ? path + "?key=" + signed_in->key : path;
    if (signed_in) headers["Set-Cookie"] = signed_in->cookie;
    return call.take_reply().send(303, headers, "");
  }
  const Asset* page = find_asset(path);
  if (page == nullptr) throw Error("This program was built without its page.");
  send_asset(guard, call, *page, offered.empty() ? 200 : 401);  // The page itself says what to do.
}

}  // namespace

bool is_for_the_page(const IncomingRequest& request) {
  const bool has_body =
      request.headers.contains("transfer-encoding") || request.header("content-length") > "0";
  const std::string_view path = request.path();
  return is_among(request.method, "GET HEAD") && !has_body &&
         (path == "/" || path == "/voice" || path == kCertificatePath || find_asset(path) != nullptr);
}

void add_page_routes(Routes& routes, Guard& guard, PortKind port) {
  routes.add("GET", "/",
             [&guard, port](Call& call) { send_page(guard, port == PortKind::web ? "/" : "/voice", call); });
  routes.add("GET", "/voice", [&guard](Call& call) { send_page(guard, "/voice", call); });
  for (const Asset& asset : assets())
    routes.add("GET", std::string(asset.path),
               [&guard, &asset](Call& call) { send_asset(guard, call, asset, 200); });
}

}  // namespace automata::web
