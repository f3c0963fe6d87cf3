#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "net/http_client.hpp"
#include "net/tls.hpp"
#include "net/websocket.hpp"

namespace automata {

struct IncomingRequest {
  std::string method;
  std::string target;   ///< The path, which begins with a slash, and the query, as they were sent.
  HttpHeaders headers;  ///< The names are in lower case. Repeated ones are joined with commas.
  std::string body;
  bool secure = false;  ///< Whether it came over TLS.

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
  /// Empty if there is none.
  std::string header(const std::string& name) const { return header_in(headers, name); }
  /// Of the query, decoded. Empty if there is none.
  std::string parameter(std::string_view name) const;
};

struct HttpRefusal {
  int status = 400;
  std::string reason;
};

struct HttpLimits {
  std::size_t header_bytes = std::size_t{32} << 10;  ///< More gets 431.
  std::size_t body_bytes = std::size_t{64} << 20;    ///< More gets 413.
  std::size_t connections = 256;                     ///< More get 503.
  /// How long a peer may send nothing of a request, or take nothing of a reply, before it is dropped.
  /// A reply may take as long as it likes.
  Seconds idle{60};
  std::size_t backlog_bytes = std::size_t{256} << 10;  ///< Of a stream. With more unsent, a writer waits.
  /// Sees each request before its body is read, on the server's thread.
  std::function<std::optional<HttpRefusal>(const IncomingRequest&)> screen;
  /// With all connections taken, the oldest goes instead of the newest, so that idle ones lock nobody out.
  /// For a server whose replies are short. WebSockets are counted apart, and stay.
  bool newest_wins = false;
};

struct WebSocketService {
  /// Whether a request that has passed the screen is for it. Without one, none is.
  std::function<bool(const IncomingRequest&)> is_for;
  WebSocketAcceptor accept;
  std::size_t sockets = 64;                           ///< More get 503.
  std::size_t message_bytes = std::size_t{16} << 20;  ///< More closes with 1009.
  std::size_t per_second = 1000;                      ///< Of messages, pings and pongs. More close with 1008.
  std::size_t backlog_bytes = std::size_t{32} << 20;  ///< With so much unsent, the peer is dropped.
  /// A peer that is idle for this long is pinged. It has as long again to answer a ping or a close frame.
  Seconds ping_after{20};
};

class HttpOutbox;

/// Answers one request, with `send`, or else with `begin`, `write` and `finish`. It can be moved
/// to any thread, and may outlive the server. If it is destroyed unfinished, the connection is closed once
/// what was written has been sent, so that the peer cannot take half a reply for a whole one.
class HttpReply {
 public:
  explicit HttpReply(std::shared_ptr<HttpOutbox> outbox) : outbox_(std::move(outbox)) {}
  ~HttpReply();
  HttpReply(HttpReply&&) noexcept = default;
  HttpReply& operator=(HttpReply&&) = delete;

  // The headers of framing are added. One with a line break is an Error.
  void send(int status, const HttpHeaders& headers, std::string_view body);
  void begin(int status, const HttpHeaders& headers);

  /// Sends the bytes at once. While the peer is too far behind it waits, except on the server's own thread.
  /// False once the peer has gone.
  bool write(std::string_view bytes);
  /// Never waits: false, and nothing is sent, if the peer is behind by `max_unsent` bytes.
  bool try_write(std::string_view bytes, std::size_t max_unsent);
  void finish();

  /// Triggered when the peer hangs up or is dropped, or the server ends.
  std::stop_token hang_up() const;

 private:
  std::string framed(std::string_view bytes) const;

  std::shared_ptr<HttpOutbox> outbox_;
};

/// HTTP/1.1 and WebSocket on one thread of its own, where an open stream costs only its buffer.
class HttpServer {
 public:
  /// Runs on the server's thread, so it must not block: slow work takes the reply to another thread.
  using Handler = std::function<void(IncomingRequest, HttpReply)>;

  /// Listens before it returns. Throws Error if it cannot. With `tls`, each peer may speak that or plainly.
  HttpServer(const std::string& host, int port, Handler handler, const HttpLimits& limits = {},
             const TlsSource& tls = {}, const WebSocketService& sockets = {});
  /// Drops every connection, after a moment for WebSockets to close. The handler is not called again.
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  /// The one that the system chose, if it was asked for 0.
  int port() const { return port_; }

 private:
  class Acceptor;
  int port_ = 0;
  std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace automata
