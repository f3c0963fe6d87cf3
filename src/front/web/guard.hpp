#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "net/http_server.hpp"

namespace automata::web {

/// Decides who may ask. Being on this machine counts for nothing, since a proxy or any web page may be.
///
/// A browser is given two secrets in place of the token, and needs both. The cookie goes to every port of
/// the host. The key stays in the page's storage, which no other port can read, but it shows in the
/// addresses of images and downloads. Neither tells the other, or the token.
class Guard {
 public:
  /// `host` is the address that we listen on. The pages of `device_origins` may be edge devices.
  Guard(std::string token, const std::string& host, const std::vector<std::string>& host_names,
        std::vector<std::string> device_origins);

  std::optional<HttpRefusal> check_place(const IncomingRequest& request) const;
  std::optional<HttpRefusal> check_token(const IncomingRequest& request) const;
  bool has_token_in_query(const IncomingRequest& request) const;

  /// Instead of both checks, for the WebSocket, to which a browser can add no header.
  std::optional<HttpRefusal> check_device(const IncomingRequest& request) const;

  /// Stands in for the token, once and briefly, where others could see it: on a browser's command line.
  std::string issue_ticket();

  struct SignIn {
    std::string cookie;  ///< The value of Set-Cookie.
    std::string key;
  };
  /// What the token or the ticket buys; empty for anything else.
  std::optional<SignIn> sign_in(const std::string& offered, bool over_tls);

  /// The value of Set-Cookie that removes a cookie which holds the token itself, as the first release set
  /// them. Empty if the request has none.
  std::string cookie_removal(const IncomingRequest& request) const;

 private:
  std::optional<HttpRefusal> check_host(const IncomingRequest& request) const;
  bool has_no_foreign_origin(const IncomingRequest& request) const;
  bool is_named(const std::string& host) const;
  bool is_token(std::string_view offered) const;
  bool has_bearer(const IncomingRequest& request) const;
  bool is_signed_in(const IncomingRequest& request) const;

  const std::string token_;
  const std::string cookie_name_;
  const std::string cookie_value_;
  const std::string page_key_;
  const bool loopback_only_;
  const std::vector<std::string> device_origins_;
  std::vector<std::string> names_;
  std::mutex mutex_;
  std::string ticket_;
  Stopwatch ticket_age_;
};

/// The host of a URL's authority, without the port, which a tunnel or a proxy may change. Empty if it is
/// malformed.
std::string name_in(const std::string& authority);

}  // namespace automata::web
