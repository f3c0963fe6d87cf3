#include "net/http_server.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"
#include "net/http_outbox.hpp"
#include "net/url.hpp"
#include "net/websocket_peer.hpp"

namespace automata {
namespace serving {

class Peer;

struct ServerState {
  HttpServer::Handler handler;
  HttpLimits limits;
  TlsSource tls;
  WebSocketService service;
  std::vector<std::shared_ptr<Peer>> peers;  // The oldest first.
  std::vector<std::shared_ptr<SocketPeer>> sockets;
};

static IncomingRequest head_of(const http::request<http::string_body>& message,
                               const Connection& connection) {
  IncomingRequest request{std::string(message.method_string()), std::string(message.target())};
  request.secure = connection.is_secure();
  for (const auto& field : message) {
    std::string& value = request.headers[ascii_lower(std::string(field.name_string()))];
    value.append(value.empty() ? "" : ", ").append(field.value().data(), field.value().size());
  }
  return request;
}

// One connection, which serves one request at a time. Only the server's thread touches it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  Peer(ServerState& server, Tcp::socket socket)
      : server_(server), connection_(std::move(socket), server.tls) {}

  void read_request() {
    parser_.emplace();
    parser_->header_limit(static_cast<std::uint32_t>(server_.limits.header_bytes));
    parser_->body_limit(server_.limits.body_bytes);
    buffer_.reserve(std::size_t{16} << 10);  // By default, Beast reads 512 bytes at a time.
    set_deadline(idle_timeout_);
    http::async_read_some(connection_, buffer_, *parser_, then(&Peer::on_head));
  }

  void refuse(int status, const std::string& why) {
    idle_timeout_ = kCloseTimeout;
    open_reply({}).send(status, {{"Content-Type", "application/json"}}, dump({{"error", why}}));
  }

  void drop_reply() {
    if (outbox_) std::exchange(outbox_, nullptr)->close();
  }

  void close() {
    drop_reply();
    connection_.close();
    deregister();
  }

 private:
  static constexpr Seconds kCloseTimeout{2};

  void deregister() {
    is_finished_ = true;
    deadline_.cancel();
    std::erase(server_.peers, shared_from_this());
  }

  using Step = void (Peer::*)(const error_code&, std::size_t);

  // Of one type for every step, so that each of Asio's operations is compiled once.
  struct Continuation {
    std::shared_ptr<Peer> peer;
    Step step;
    void operator()(const error_code& error, std::size_t bytes = 0) const {
      try {
        if (!peer->is_finished_) (*peer.*step)(error, bytes);
      } catch (const std::exception&) {  // One request's error must not end the others.
        peer->close();
      }
    }
  };
  Continuation then(Step step) { return {shared_from_this(), step}; }

  void set_deadline(Seconds time) {
    deadline_.expires_after(std::chrono::duration_cast<asio::steady_timer::duration>(time));
    deadline_.async_wait(then(&Peer::on_deadline));
  }
  void clear_deadline() { deadline_.expires_at(asio::steady_timer::time_point::max()); }

  void on_deadline(const error_code& /*cancelled*/, std::size_t /*none*/) {
    if (deadline_.expiry() <= asio::steady_timer::clock_type::now()) close();
  }

  void on_head(const error_code& error, std::size_t bytes) {
    if (!error && server_.limits.screen) {
      if (const auto refusal = server_.limits.screen(head_of(parser_->get(), connection_)))
        return refuse(refusal->status, refusal->reason);
    }
    // curl waits a second for this before it sends a large body. The line fits any socket's buffer.
    constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
    if (!error && !parser_->is_done() && boost::beast::iequals(parser_->get()["Expect"], "100-continue"))
      connection_.write_some(kContinue, then(&Peer::close_on_error));
    on_body(error, bytes);
  }

  void on_body(const error_code& error, std::size_t /*bytes*/) {
    if (error == http::error::header_limit) {
      refuse(431, fmt::format("The headers are over the limit of {} bytes.", server_.limits.header_bytes));
    } else if (error == http::error::body_limit) {
      refuse(413, fmt::format("The request is over the limit of {} bytes.", server_.limits.body_bytes));
    } else if (error == http::error::end_of_stream) {
      close();
    } else if (error || !parser_->get().target().starts_with('/')) {
      refuse(400, "That is not an HTTP request for a path.");
    } else if (parser_->is_done()) {
      dispatch(parser_->release());
    } else {
      set_deadline(idle_timeout_);
      http::async_read_some(connection_, buffer_, *parser_, then(&Peer::on_body));
    }
  }

  void dispatch(http::request<http::string_body> message) {
    IncomingRequest request = head_of(message, connection_);
    if (server_.service.is_for && server_.service.is_for(request)) return upgrade(message);
    request.body = std::move(message.body());
    const bool is_http_1_1 = message.version() >= 11;
    HttpReply reply = open_reply({.chunked = is_http_1_1,
                                  .keep_alive = is_http_1_1 && message.keep_alive(),
                                  .head_only = message.method() == http::verb::head,
                                  .backlog_bytes = server_.limits.backlog_bytes});
    server_.handler(std::move(request), std::move(reply));
    connection_.watch(then(&Peer::close_on_error));
  }

  void upgrade(const http::request<http::string_body>& message) {
    if (server_.sockets.size() >= server_.service.sockets)
      return refuse(503, fmt::format("The limit of {} WebSockets is reached.", server_.service.sockets));
    server_.sockets.push_back(SocketPeer::open(
        connection_, message, server_.service, [&all = server_.sockets](const SocketPeer* gone) {
          std::erase_if(all, [gone](const auto& socket) { return socket.get() == gone; });
        }));
    deregister();
  }

  void close_on_error(const error_code& error, std::size_t /*bytes*/) {
    if (error) close();
  }

  HttpReply open_reply(const HttpOutbox::Options& options) {
    clear_deadline();
    outbox_ =
        std::make_shared<HttpOutbox>(options, [peer = weak_from_this(), thread = connection_.get_executor()] {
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
      set_deadline(idle_timeout_);
      connection_.write_some(sending_, then(&Peer::on_sent));
    } else if (batch_.state == HttpOutbox::State::open) {
      clear_deadline();
    } else if (std::exchange(outbox_, nullptr)->options().keep_alive &&
               batch_.state == HttpOutbox::State::finished) {
      read_request();
    } else {
      set_deadline(kCloseTimeout);
      connection_.shut_down(then(&Peer::close_on_error));
    }
  }

  ServerState& server_;
  Connection connection_;
  bool is_finished_ = false;  // Closed, or now a WebSocket.
  Seconds idle_timeout_ = server_.limits.idle;
  asio::steady_timer deadline_{connection_.get_executor()};
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::shared_ptr<HttpOutbox> outbox_;  // Of the current reply.
  HttpOutbox::Batch batch_;
  std::string_view sending_;  // What is left of the batch.
};

}  // namespace serving

using namespace serving;

class HttpServer::Acceptor {
 public:
  Acceptor(const std::string& host, int port, ServerState server)
      : server_(std::move(server)),
        listener_(io_, Tcp::resolver(io_).resolve(host, std::to_string(port)).begin()->endpoint()) {}

  void start() {
    accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  // Once the replies and the WebSockets are dropped, no other thread reaches us.
  ~Acceptor() {
    io_.stop();
    thread_ = {};
    try {
      shut_down();
    } catch (const std::exception&) {  // Out of memory. The connections close with the context.
      for (const auto& peer : server_.peers) peer->drop_reply();
    }
  }
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

  int port() const { return listener_.local_endpoint().port(); }

 private:
  void shut_down() {
    constexpr int kMaxLastSteps = 10000;
    listener_.close();
    io_.restart();
    // Flushes what can be sent without blocking.
    for (int step = 0; step < kMaxLastSteps && io_.poll_one() > 0; ++step) {
    }
    while (!server_.peers.empty()) server_.peers.back()->close();
    for (const auto& socket : server_.sockets) socket->begin_close();
    const auto latest = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    io_.restart();
    while (!server_.sockets.empty() && io_.run_one_until(latest) > 0) {
    }
    while (!server_.sockets.empty()) server_.sockets.back()->drop();
  }

  void accept() {
    listener_.async_accept([this](const error_code& error, Tcp::socket socket) {
      if (!listener_.is_open()) return;
      if (error) {  // Out of descriptors, most likely.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](const error_code&) { accept(); });
      } else {
        admit(std::move(socket));
        accept();
      }
    });
  }

  void admit(Tcp::socket socket) {
    error_code ignored;
    std::ignore = socket.set_option(Tcp::no_delay(true), ignored);
    const auto peer = std::make_shared<Peer>(server_, std::move(socket));
    if (server_.limits.newest_wins && server_.peers.size() >= server_.limits.connections)
      server_.peers.front()->close();
    server_.peers.push_back(peer);
    if (server_.peers.size() <= server_.limits.connections) return peer->read_request();
    peer->refuse(503, fmt::format("The limit of {} connections is reached.", server_.limits.connections));
  }

  asio::io_context io_{1};
  ServerState server_;
  Tcp::acceptor listener_;
  asio::steady_timer pause_{io_};
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& host, int port, Handler handler, const HttpLimits& limits,
                       const TlsSource& tls, const WebSocketService& sockets) {
  try {
    acceptor_ = std::make_unique<Acceptor>(host, port, ServerState{std::move(handler), limits, tls, sockets});
    port_ = acceptor_->port();
    acceptor_->start();  // Last, since a handler may ask for the port.
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("Cannot listen on port {} of {}: {}. Choose another port or host.", port, host,
                            error.code().message()));
  }
}

HttpServer::~HttpServer() = default;

std::string IncomingRequest::parameter(std::string_view name) const {
  const std::string_view all = std::string_view(target).substr(path().size());
  for (std::string_view pair : split(all.substr(all.empty() ? 0 : 1), '&')) {
    if (consume(pair, name) && consume(pair, "=")) return decode_url_path(replace_all(pair, "+", " "));
  }
  return "";
}

}  // namespace automata
