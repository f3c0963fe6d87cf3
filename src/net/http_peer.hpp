// Only http_server.cpp includes this. As a unit of its own, it would compile Beast once more.
#pragma once

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"
#include "net/http_server_outbox.hpp"
#include "net/websocket_peer.hpp"

namespace automata::serving {

class Peer;

struct Site {
  HttpServer::Handler handler;
  HttpLimits limits;
  TlsSource tls;
  WebSocketService service;
  std::vector<std::shared_ptr<Peer>> peers;  // The oldest first.
  std::vector<std::shared_ptr<SocketPeer>> sockets;
};

inline IncomingRequest head_of(const http::request<http::string_body>& message, const Wire& wire) {
  IncomingRequest request{std::string(message.method_string()), std::string(message.target())};
  request.secure = wire.is_secure();
  for (const auto& field : message) {
    std::string& value = request.headers[ascii_lower(std::string(field.name_string()))];
    value.append(value.empty() ? "" : ", ").append(field.value().data(), field.value().size());
  }
  return request;
}

// One connection, which serves one request at a time. Only the server's thread touches it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  Peer(Site& site, Tcp::socket socket) : site_(site), wire_(std::move(socket), site.tls) {}

  void read_request() {
    parser_.emplace();
    parser_->header_limit(static_cast<std::uint32_t>(site_.limits.header_bytes));
    parser_->body_limit(site_.limits.body_bytes);
    buffer_.reserve(std::size_t{16} << 10);  // Left alone, Beast reads 512 bytes at a time.
    allow(patience_);
    http::async_read_some(wire_, buffer_, *parser_, then(&Peer::on_head));
  }

  void refuse(int status, const std::string& why) {
    patience_ = kLastWords;
    open_reply({}).send(status, {{"Content-Type", "application/json"}}, dump({{"error", why}}));
  }

  void drop_reply() {
    if (outbox_) std::exchange(outbox_, nullptr)->close();
  }

  void close() {
    drop_reply();
    wire_.close();
    leave();
  }

 private:
  static constexpr Seconds kLastWords{2};

  void leave() {
    gone_ = true;
    deadline_.cancel();
    std::erase(site_.peers, shared_from_this());
  }

  using Step = void (Peer::*)(const error_code&, std::size_t);

  // Of one type for every step, so that each of Asio's operations is compiled once.
  struct Continuation {
    std::shared_ptr<Peer> peer;
    Step step;
    void operator()(const error_code& error, std::size_t bytes = 0) const {
      try {
        if (!peer->gone_) (*peer.*step)(error, bytes);
      } catch (const std::exception&) {  // One request's trouble must not end the others.
        peer->close();
      }
    }
  };
  Continuation then(Step step) { return {shared_from_this(), step}; }

  void allow(Seconds time) {
    deadline_.expires_after(std::chrono::duration_cast<asio::steady_timer::duration>(time));
    deadline_.async_wait(then(&Peer::on_deadline));
  }
  void lift_deadline() { deadline_.expires_at(asio::steady_timer::time_point::max()); }

  void on_deadline(const error_code& /*cancelled*/, std::size_t /*none*/) {
    if (deadline_.expiry() <= asio::steady_timer::clock_type::now()) close();
  }

  void on_head(const error_code& error, std::size_t bytes) {
    if (!error && site_.limits.screen) {
      if (const auto refusal = site_.limits.screen(head_of(parser_->get(), wire_)))
        return refuse(refusal->status, refusal->reason);
    }
    // curl waits a second for this before it sends a large body. The line fits any socket's buffer.
    constexpr std::string_view kGoOn = "HTTP/1.1 100 Continue\r\n\r\n";
    if (!error && !parser_->is_done() && boost::beast::iequals(parser_->get()["Expect"], "100-continue"))
      wire_.write_some(kGoOn, Completion(then(&Peer::close_on_error)));
    on_body(error, bytes);
  }

  void on_body(const error_code& error, std::size_t /*bytes*/) {
    if (error == http::error::header_limit) {
      refuse(431, fmt::format("The headers are over the limit of {} bytes.", site_.limits.header_bytes));
    } else if (error == http::error::body_limit) {
      refuse(413, fmt::format("The request is over the limit of {} bytes.", site_.limits.body_bytes));
    } else if (error == http::error::end_of_stream) {
      close();
    } else if (error || !parser_->get().target().starts_with('/')) {
      refuse(400, "That is not an HTTP request for a path.");
    } else if (parser_->is_done()) {
      hand_over(parser_->release());
    } else {
      allow(patience_);
      http::async_read_some(wire_, buffer_, *parser_, then(&Peer::on_body));
    }
  }

  void hand_over(http::request<http::string_body> message) {
    IncomingRequest request = head_of(message, wire_);
    if (site_.service.is_for && site_.service.is_for(request)) return become_socket(message);
    request.body = std::move(message.body());
    const bool modern = message.version() >= 11;
    HttpReply reply = open_reply({.chunked = modern,
                                  .keep_alive = modern && message.keep_alive(),
                                  .head_only = message.method() == http::verb::head,
                                  .backlog_bytes = site_.limits.backlog_bytes});
    site_.handler(std::move(request), std::move(reply));
    wire_.watch(Completion(then(&Peer::close_on_error)));
  }

  void become_socket(const http::request<http::string_body>& message) {
    if (site_.sockets.size() >= site_.service.sockets)
      return refuse(503, fmt::format("The limit of {} WebSockets is reached.", site_.service.sockets));
    site_.sockets.push_back(
        SocketPeer::open(wire_, message, site_.service, [&all = site_.sockets](const SocketPeer* gone) {
          std::erase_if(all, [gone](const auto& socket) { return socket.get() == gone; });
        }));
    leave();
  }

  void close_on_error(const error_code& error, std::size_t /*bytes*/) {
    if (error) close();
  }

  HttpReply open_reply(const HttpOutbox::Terms& terms) {
    lift_deadline();
    outbox_ = std::make_shared<HttpOutbox>(terms, [peer = weak_from_this(), thread = wire_.get_executor()] {
      asio::post(thread, [peer] {
        if (const auto alive = peer.lock()) alive->then (&Peer::on_wake)({});
      });
    });
    return HttpReply(outbox_);
  }

  void on_wake(const error_code& error, std::size_t /*none*/) {
    if (outbox_ && sending_.empty()) on_sent(error, 0);
  }

  void on_sent(const error_code& error, std::size_t bytes) {
    if (error) return close();
    sending_.remove_prefix(bytes);
    if (sending_.empty()) {
      batch_ = outbox_->take();
      sending_ = batch_.bytes;
    }
    if (!sending_.empty()) {
      allow(patience_);
      wire_.write_some(sending_, Completion(then(&Peer::on_sent)));
    } else if (batch_.state == HttpOutbox::State::open) {
      lift_deadline();
    } else if (std::exchange(outbox_, nullptr)->terms().keep_alive &&
               batch_.state == HttpOutbox::State::finished) {
      read_request();
    } else {
      allow(kLastWords);
      wire_.wind_down(Completion(then(&Peer::close_on_error)));
    }
  }

  Site& site_;
  Wire wire_;
  bool gone_ = false;  // Closed, or now a WebSocket.
  Seconds patience_ = site_.limits.idle;
  asio::steady_timer deadline_{wire_.get_executor()};
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::shared_ptr<HttpOutbox> outbox_;  // Of the reply under way.
  HttpOutbox::Batch batch_;
  std::string_view sending_;  // What is left of the batch.
};

}  // namespace automata::serving
