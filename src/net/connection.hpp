// Boost is slow to compile, so only the server's own files include this.
#pragma once

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/role.hpp>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "net/tls.hpp"

namespace automata::serving {

namespace asio = boost::asio;
using boost::system::error_code;
using Tcp = asio::ip::tcp;

using Completion = asio::any_completion_handler<void(error_code, std::size_t)>;

/// One connection, plain or TLS, as one type of stream, so that each of Beast's operations is compiled once.
/// Each completes through the thread's queue, so a busy connection takes turns with the others.
/// Copies are the same connection. Only the server's thread touches it.
class Connection {
 public:
  Connection(Tcp::socket socket, const TlsSource& tls);

  bool is_secure() const;
  void close();

  void read_some(std::span<char> space, Completion done);
  void write_some(std::string_view bytes, Completion done);

  /// Completes, with an error if the peer has hung up, when input arrives, and consumes none of it.
  /// The next read cancels it.
  void watch(Completion done);

  /// Ends our side, and drops what comes until the peer ends its own. To close with input unread would reset
  /// the connection, and the peer could lose the end of our reply.
  void shut_down(Completion done);

  // What Beast asks of a stream.
  using executor_type = Tcp::socket::executor_type;
  executor_type get_executor() noexcept;

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    asio::mutable_buffer space;
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto next = asio::buffer_sequence_begin(buffers); next != end && space.size() == 0; ++next)
      space = *next;
    read_some({static_cast<char*>(space.data()), space.size()}, std::forward<Handler>(handler));
  }

  // Gathered, so that a frame's head and its text leave together. `buffers` may live in `handler`.
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    std::string bytes(std::min(asio::buffer_size(buffers), kMaxGathered), '\0');
    asio::buffer_copy(asio::mutable_buffer(bytes.data(), bytes.size()), buffers);
    write_gathered(std::move(bytes), std::forward<Handler>(handler));
  }

  template <class Handler>
  friend void async_teardown(boost::beast::role_type /*server*/, Connection& connection, Handler handler) {
    connection.shut_down(
        [next = std::move(handler)](const error_code& /*eof*/, std::size_t /*none*/) mutable { next({}); });
  }
  friend void beast_close_socket(Connection& connection) { connection.close(); }

 private:
  static constexpr std::size_t kMaxGathered = std::size_t{16} << 10;
  class State;

  void write_gathered(std::string bytes, Completion done);

  std::shared_ptr<State> state_;
};

}  // namespace automata::serving
