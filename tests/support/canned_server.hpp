#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>

#include <string>
#include <thread>
#include <vector>

#include "automata/json.hpp"
#include "os/clock.hpp"
#include "os/fd.hpp"
#include "os/tty.hpp"

namespace automata {

/// A model server on a free loopback port, which streams one delta a request and knows no other route.
class CannedServer {
 public:
  CannedServer(std::initializer_list<Json> deltas) : deltas_(deltas) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    socklen_t size = sizeof address_;
    if (::bind(listener_.get(), address, size) != 0 || ::listen(listener_.get(), 8) != 0 ||
        ::getsockname(listener_.get(), address, &size) != 0) {
      throw_system_error("Cannot listen");
    }
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const StopSignal stopped(stop);
      while (wait_for_input({stopped.descriptor(), listener_.get()}, {}) == listener_.get()) {
        answer(Fd(::accept(listener_.get(), nullptr, nullptr)));
      }
    });
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)) + "/v1"; }

  /// Stops serving, and returns the bodies of the requests for a reply.
  std::vector<Json> finish() {
    thread_ = {};
    return requests_;
  }

 private:
  void answer(const Fd& peer) {
    std::string request;
    const auto body = [&] { return request.substr(request.find("\r\n\r\n")); };
    while (request.find("\r\n\r\n") == std::string::npos ||
           (request.starts_with("POST") && !Json::accept(body()))) {
      const std::string piece = read_some(peer.get());
      if (piece.empty()) return;
      request += piece;
    }
    std::string response = "HTTP/1.0 404 Not Found\r\n\r\n";
    if (request.starts_with("POST") && requests_.size() < deltas_.size()) {
      const Json choice = {{"delta", deltas_[requests_.size()]}, {"finish_reason", "stop"}};
      requests_.push_back(Json::parse(body()));
      response = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: {\"choices\":[" +
                 choice.dump() + "]}\n\ndata: [DONE]\n\n";
    }
    write_all(peer.get(), response, "the response");
  }

  std::vector<Json> deltas_;
  std::vector<Json> requests_;
  sockaddr_in address_{};
  Fd listener_{::socket(AF_INET, SOCK_STREAM, 0)};
  std::jthread thread_;
};

}  // namespace automata
