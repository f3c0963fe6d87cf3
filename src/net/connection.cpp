#include "net/connection.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <boost/asio/post.hpp>
#include <cerrno>
#include <functional>
#include <utility>

namespace automata::serving {
namespace {

// The outcome of one attempt at I/O that does not block.
struct IoResult {
  enum class Status { done, wants_read, wants_write, closed };
  Status status = Status::done;
  std::size_t bytes = 0;
};
using IoStatus = IoResult::Status;

IoResult after_system_call(ssize_t result, IoStatus if_not_ready) {
  if (result > 0) return {IoStatus::done, static_cast<std::size_t>(result)};
  return {result < 0 && (errno == EAGAIN || errno == EINTR) ? if_not_ready : IoStatus::closed};
}

IoResult receive_plain(int socket, std::span<char> space, int flags) {
  return after_system_call(recv(socket, space.data(), space.size(), flags | MSG_DONTWAIT),
                           IoStatus::wants_read);
}

IoResult send_plain(int socket, std::string_view bytes) {
  return after_system_call(send(socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL),
                           IoStatus::wants_write);
}

int socket_of(BIO* bio) { return static_cast<Tcp::socket*>(BIO_get_data(bio))->native_handle(); }

int report_to_openssl(BIO* bio, IoResult result) {
  BIO_clear_retry_flags(bio);
  if (result.status == IoStatus::wants_read) BIO_set_retry_read(bio);
  if (result.status == IoStatus::wants_write) BIO_set_retry_write(bio);
  return result.status == IoStatus::done ? static_cast<int>(result.bytes) : -1;
}

// OpenSSL's own socket BIO raises SIGPIPE.
const BIO_METHOD* quiet_socket() {
  static const BIO_METHOD* const kMethod = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "quiet socket");
    BIO_meth_set_read(method, [](BIO* bio, char* space, int size) {
      return report_to_openssl(bio,
                               receive_plain(socket_of(bio), {space, static_cast<std::size_t>(size)}, 0));
    });
    BIO_meth_set_write(method, [](BIO* bio, const char* bytes, int size) {
      return report_to_openssl(bio, send_plain(socket_of(bio), {bytes, static_cast<std::size_t>(size)}));
    });
    BIO_meth_set_ctrl(method, [](BIO*, int order, long, void*) { return order == BIO_CTRL_FLUSH ? 1L : 0L; });
    return method;
  }();
  return kMethod;
}

int at_most_one_record(std::size_t size) {
  return static_cast<int>(std::min<std::size_t>(size, SSL3_RT_MAX_PLAIN_LENGTH));
}

}  // namespace

class Connection::State : public std::enable_shared_from_this<State> {
 public:
  using Attempt = std::function<IoResult(State&)>;

  State(Tcp::socket accepted, TlsSource tls) : socket(std::move(accepted)), tls_source_(std::move(tls)) {}

  // Tries again whenever the socket is ready, until the attempt is done or the connection has closed.
  void run(Attempt attempt, Completion done) {
    if (!socket.is_open()) return complete(std::move(done), asio::error::operation_aborted, 0);
    IoResult result = choose_protocol();
    if (result.status == IoStatus::done) result = attempt(*this);
    if (result.status == IoStatus::done) return complete(std::move(done), {}, result.bytes);
    if (result.status == IoStatus::closed) return complete(std::move(done), asio::error::eof, 0);
    socket.async_wait(
        result.status == IoStatus::wants_read ? Tcp::socket::wait_read : Tcp::socket::wait_write,
        [self = shared_from_this(), again = std::move(attempt),
         then = std::move(done)](const error_code& error) mutable {
          if (error) return then(error, std::size_t{0});
          self->run(std::move(again), std::move(then));
        });
  }

  IoResult read(std::span<char> space) {
    if (space.empty()) return {};
    if (!tls_) return receive_plain(socket.native_handle(), space, 0);
    return after_tls(SSL_read(tls_.get(), space.data(), at_most_one_record(space.size())));
  }

  IoResult peek() {
    char next = 0;
    if (!tls_) return receive_plain(socket.native_handle(), {&next, 1}, MSG_PEEK);
    return after_tls(SSL_peek(tls_.get(), &next, 1));
  }

  // OpenSSL needs a retry to pass the same bytes, at the same address.
  IoResult write(std::string_view bytes) {
    if (bytes.empty()) return {};
    if (!tls_) return send_plain(socket.native_handle(), bytes);
    return after_tls(SSL_write(tls_.get(), bytes.data(), at_most_one_record(bytes.size())));
  }

  // What is read after this is not decrypted, so it can only be discarded.
  void end_writing() {
    if (tls_ && !failed_) SSL_shutdown(tls_.get());
    ERR_clear_error();
    tls_.reset();
    ::shutdown(socket.native_handle(), SHUT_WR);
  }

  Tcp::socket socket;
  bool is_secure = false;
  std::size_t reads_begun = 0;

 private:
  void complete(Completion done, const error_code& error, std::size_t bytes) {
    asio::post(socket.get_executor(),
               [then = std::move(done), error, bytes]() mutable { then(error, bytes); });
  }

  // TLS if the first byte begins a handshake.
  IoResult choose_protocol() {
    if (failed_) return {IoStatus::closed};
    if (!tls_source_) return {};
    char first = 0;
    const IoResult peeked = receive_plain(socket.native_handle(), {&first, 1}, MSG_PEEK);
    if (peeked.status != IoStatus::done) return peeked;
    const TlsSource source = std::exchange(tls_source_, nullptr);
    is_secure = first == SSL3_RT_HANDSHAKE;
    if (!is_secure) return {};
    tls_.reset(SSL_new(source().context()));
    BIO* bio = tls_ ? BIO_new(quiet_socket()) : nullptr;
    failed_ = bio == nullptr;
    if (failed_) return {IoStatus::closed};
    BIO_set_data(bio, &socket);
    BIO_set_init(bio, 1);
    SSL_set_bio(tls_.get(), bio, bio);
    SSL_set_accept_state(tls_.get());  // The first read or write does the handshake.
    SSL_set_mode(tls_.get(), SSL_MODE_RELEASE_BUFFERS);
    SSL_clear_mode(tls_.get(), SSL_MODE_AUTO_RETRY);  // Or records without data could keep us in one call.
    ERR_clear_error();
    return {};
  }

  IoResult after_tls(int result) {
    if (result > 0) return {IoStatus::done, static_cast<std::size_t>(result)};
    const int error = SSL_get_error(tls_.get(), result);
    ERR_clear_error();  // Or the thread's next connection would see it.
    if (error == SSL_ERROR_WANT_READ) return {IoStatus::wants_read};
    if (error == SSL_ERROR_WANT_WRITE) return {IoStatus::wants_write};
    failed_ = error != SSL_ERROR_ZERO_RETURN;
    return {IoStatus::closed};
  }

  TlsSource tls_source_;  // Emptied by the first byte.
  std::unique_ptr<SSL, void (*)(SSL*)> tls_{nullptr, SSL_free};
  bool failed_ = false;
};

Connection::Connection(Tcp::socket socket, const TlsSource& tls)
    : state_(std::make_shared<State>(std::move(socket), tls)) {}

bool Connection::is_secure() const { return state_->is_secure; }

Connection::executor_type Connection::get_executor() noexcept { return state_->socket.get_executor(); }

void Connection::close() {
  error_code ignored;
  std::ignore = state_->socket.close(ignored);
}

void Connection::read_some(std::span<char> space, Completion done) {
  ++state_->reads_begun;
  state_->run([space](State& state) { return state.read(space); }, std::move(done));
}

void Connection::write_some(std::string_view bytes, Completion done) {
  state_->run([bytes](State& state) { return state.write(bytes); }, std::move(done));
}

void Connection::write_gathered(std::string bytes, Completion done) {
  const auto pinned = std::make_shared<const std::string>(std::move(bytes));
  state_->run([pinned](State& state) { return state.write(*pinned); }, std::move(done));
}

// Over TLS a peek empties the socket, so a later read that waited for the socket would wait for ever.
void Connection::watch(Completion done) {
  const std::size_t reads = state_->reads_begun;
  state_->run([reads](State& state) { return state.reads_begun == reads ? state.peek() : IoResult(); },
              std::move(done));
}

void Connection::shut_down(Completion done) {
  ++state_->reads_begun;
  if (state_->socket.is_open()) state_->end_writing();
  const auto discard = [](State& state) {
    std::array<char, std::size_t{64} << 10> scrap;
    return IoResult{state.read(scrap).status == IoStatus::closed ? IoStatus::closed : IoStatus::wants_read};
  };
  state_->run(discard, std::move(done));
}

}  // namespace automata::serving
