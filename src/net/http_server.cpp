#include "net/http_server.hpp"

#include <fmt/format.h>

#include <boost/asio/io_context.hpp>

#include "base/text.hpp"
#include "net/http_peer.hpp"
#include "net/url.hpp"

namespace automata {

using namespace serving;

class HttpServer::Acceptor {
 public:
  Acceptor(const std::string& host, int port, Site site)
      : site_(std::move(site)),
        listener_(io_, Tcp::resolver(io_).resolve(host, std::to_string(port)).begin()->endpoint()),
        port_(listener_.local_endpoint().port()) {
    accept();
    thread_ = std::jthread([this] { io_.run(); });
  }

  // Once the replies and the WebSockets are dropped, no other thread reaches us.
  ~Acceptor() {
    io_.stop();
    thread_ = {};
    try {
      see_off();
    } catch (const std::exception&) {  // Out of memory. The connections close with the context.
      for (const auto& peer : site_.peers) peer->drop_reply();
    }
  }
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

  int port() const { return port_; }

 private:
  void see_off() {
    constexpr int kMostLastSteps = 10000;
    listener_.close();
    io_.restart();
    // What has been written leaves first, as far as it can without a wait.
    for (int step = 0; step < kMostLastSteps && io_.poll_one() > 0; ++step) {
    }
    while (!site_.peers.empty()) site_.peers.back()->close();
    for (const auto& socket : site_.sockets) socket->take_leave();
    const auto latest = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    io_.restart();
    while (!site_.sockets.empty() && io_.run_one_until(latest) > 0) {
    }
    while (!site_.sockets.empty()) site_.sockets.back()->drop();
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
    const auto peer = std::make_shared<Peer>(site_, std::move(socket));
    if (site_.limits.newest_wins && site_.peers.size() >= site_.limits.connections)
      site_.peers.front()->close();
    site_.peers.push_back(peer);
    if (site_.peers.size() <= site_.limits.connections) return peer->read_request();
    peer->refuse(503, fmt::format("The limit of {} connections is reached.", site_.limits.connections));
  }

  asio::io_context io_{1};
  Site site_;
  Tcp::acceptor listener_;
  asio::steady_timer pause_{io_};
  int port_;
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& host, int port, Handler handler, const HttpLimits& limits,
                       const TlsSource& tls, const WebSocketService& sockets) {
  try {
    acceptor_ = std::make_unique<Acceptor>(host, port, Site{std::move(handler), limits, tls, sockets});
  } catch (const boost::system::system_error& error) {
    throw Error(fmt::format("Cannot listen on port {} of {}: {}. Choose another port or host.", port, host,
                            error.code().message()));
  }
}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return acceptor_->port(); }

std::string IncomingRequest::parameter(std::string_view name) const {
  const std::string_view all = std::string_view(target).substr(path().size());
  for (std::string_view pair : split(all.substr(all.empty() ? 0 : 1), '&')) {
    if (consume(pair, name) && consume(pair, "=")) return decode_url_path(replace_all(pair, "+", " "));
  }
  return "";
}

std::string_view reason_phrase(int status) {
  const auto phrase = http::obsolete_reason(http::int_to_status(status));
  return {phrase.data(), phrase.size()};
}

}  // namespace automata
