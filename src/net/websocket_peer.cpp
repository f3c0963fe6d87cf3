#include "net/websocket_peer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <mutex>

#include "base/unicode.hpp"

namespace automata::serving {

namespace websocket = boost::beast::websocket;

// Carries a WebSocket's messages from any thread to the server's. It may outlive the server.
class WebSocketOutbox : public WebSocket {
 public:
  // `wake` is called, from any thread, when there is something new.
  WebSocketOutbox(std::size_t max_unsent, std::function<void()> wake)
      : max_unsent_(max_unsent), wake_(std::move(wake)) {}

  // Waking is done under the lock, so that the server cannot end meanwhile.
  bool send(std::string text) override {
    const std::scoped_lock lock(mutex_);
    if (!wake_) return false;
    if (unsent_bytes_ >= max_unsent_) {
      overflowed_ = true;
      std::exchange(wake_, nullptr)();
      return false;
    }
    if (unsent_.empty()) wake_();
    unsent_bytes_ += queued_size(text);
    unsent_.push_back(std::move(text));
    return true;
  }

  void close(int code, const std::string& reason) override {
    const std::scoped_lock lock(mutex_);
    if (!wake_) return;
    close_frame_.emplace(static_cast<websocket::close_code>(code),
                         utf8_head(reason, websocket::reason_string::static_capacity));
    std::exchange(wake_, nullptr)();
  }

  // The rest is for the server's thread.

  bool is_open() const {
    const std::scoped_lock lock(mutex_);
    return wake_ != nullptr;
  }

  bool has_overflowed() const {
    const std::scoped_lock lock(mutex_);
    return overflowed_;
  }

  std::optional<std::string> take() {
    const std::scoped_lock lock(mutex_);
    if (unsent_.empty()) return std::nullopt;
    std::string text = std::move(unsent_.front());
    unsent_.pop_front();
    unsent_bytes_ -= queued_size(text);
    return text;
  }

  // Only once all that was sent has been taken.
  std::optional<websocket::close_reason> close_frame() const {
    const std::scoped_lock lock(mutex_);
    return unsent_.empty() ? close_frame_ : std::nullopt;
  }

  void detach() {
    const std::scoped_lock lock(mutex_);
    wake_ = nullptr;
    unsent_.clear();
  }

 private:
  static std::size_t queued_size(const std::string& text) { return sizeof(std::string) + text.size(); }

  const std::size_t max_unsent_;
  mutable std::mutex mutex_;
  std::function<void()> wake_;  // Empty once nothing more is accepted.
  std::deque<std::string> unsent_;
  std::size_t unsent_bytes_ = 0;
  std::optional<websocket::close_reason> close_frame_;
  bool overflowed_ = false;
};

class BeastSocketPeer final : public SocketPeer, public std::enable_shared_from_this<BeastSocketPeer> {
 public:
  BeastSocketPeer(const Connection& connection, const WebSocketService& service, OnDropped on_dropped)
      : service_(service), on_dropped_(std::move(on_dropped)), stream_(connection) {}

  void accept(const http::request<http::string_body>& request) {
    const auto wake = [peer = weak_from_this(), thread = stream_.get_executor()] {
      asio::post(thread, [peer] {
        if (const auto alive = peer.lock()) Continuation{alive, &BeastSocketPeer::on_wake}({});
      });
    };
    outbox_ = std::make_shared<WebSocketOutbox>(service_.backlog_bytes, wake);
    // Beast pings when half of the second time has passed in silence.
    const auto idle = std::chrono::duration_cast<websocket::stream_base::duration>(service_.ping_after);
    stream_.set_option(websocket::stream_base::timeout{idle, 2 * idle, true});
    stream_.read_message_max(service_.message_bytes);
    stream_.auto_fragment(false);
    stream_.control_callback([this](websocket::frame_type, boost::beast::string_view) { count_arrival(); });
    stream_.async_accept(request, then(&BeastSocketPeer::on_accepted));
  }

  void begin_close() override { outbox_->close(websocket::going_away, "The server is stopping."); }

  void drop() override {
    if (!on_dropped_) return;
    const auto self = shared_from_this();
    outbox_->detach();
    stream_.next_layer().close();
    std::exchange(on_dropped_, nullptr)(this);
    if (const WebSocketHandlers last = std::exchange(handlers_, {}); last.on_close) last.on_close();
  }

 private:
  using Step = void (BeastSocketPeer::*)(std::size_t);

  struct Continuation {
    std::shared_ptr<BeastSocketPeer> peer;
    Step step;
    void operator()(const error_code& error, std::size_t bytes = 0) const {
      try {
        if (error || !peer->on_dropped_) return peer->drop();
        (*peer.*step)(bytes);
      } catch (const std::exception&) {  // One device's error must not end the others.
        peer->drop();
      }
    }
  };
  Continuation then(Step step) { return {shared_from_this(), step}; }

  void on_accepted(std::size_t /*none*/) {
    if (outbox_->is_open()) {
      handlers_ = service_.accept(outbox_);
      read_more();
    }
    on_sent(0);
  }

  // Room is made as the text comes, so that neither an idle peer nor a length that it claims costs memory.
  void read_more() {
    constexpr std::size_t kMinChunk = 1024;
    constexpr std::size_t kMaxChunk = std::size_t{64} << 10;
    received_ = message_.size();
    message_.resize(received_ + std::clamp(received_, kMinChunk, kMaxChunk));
    stream_.async_read_some(asio::mutable_buffer(message_.data(), message_.size()) + received_,
                            then(&BeastSocketPeer::on_read));
  }

  void on_read(std::size_t bytes) {
    message_.resize(received_ + bytes);
    if (stream_.got_binary()) outbox_->close(websocket::unknown_data, "Send text frames, not binary ones.");
    if (stream_.is_message_done()) {
      count_arrival();
      if (outbox_->is_open() && handlers_.on_text) handlers_.on_text(std::exchange(message_, {}));
    }
    if (outbox_->is_open()) read_more();
  }

  void count_arrival() {
    if (second_.elapsed() >= Seconds(1)) {
      second_ = {};
      arrivals_ = 0;
    }
    if (++arrivals_ <= service_.per_second) return;
    outbox_->close(websocket::policy_error,
                   fmt::format("Send at most {} messages and pings a second.", service_.per_second));
  }

  void on_wake(std::size_t /*none*/) {
    if (outbox_->has_overflowed()) return drop();
    if (!writing_) on_sent(0);
  }

  void on_sent(std::size_t /*bytes*/) {
    sending_ = outbox_->take();
    const auto close_frame = sending_ ? std::nullopt : outbox_->close_frame();
    writing_ = sending_ || close_frame;
    if (sending_) {
      stream_.async_write(asio::const_buffer(sending_->data(), sending_->size()),
                          then(&BeastSocketPeer::on_sent));
    } else if (close_frame) {
      stream_.async_close(*close_frame, then(&BeastSocketPeer::on_closed));
    }
  }

  void on_closed(std::size_t /*none*/) { drop(); }

  const WebSocketService& service_;
  OnDropped on_dropped_;  // Empty once dropped.
  websocket::stream<Connection, /*deflateSupported=*/false> stream_;
  std::shared_ptr<WebSocketOutbox> outbox_;
  WebSocketHandlers handlers_;
  std::string message_;
  std::size_t received_ = 0;  // Of the message, before the current read.
  std::optional<std::string> sending_;
  bool writing_ = true;  // At first, the answer to the handshake.
  Stopwatch second_;
  std::size_t arrivals_ = 0;  // In that second.
};

std::shared_ptr<SocketPeer> SocketPeer::open(const Connection& connection,
                                             const http::request<http::string_body>& request,
                                             const WebSocketService& service, OnDropped on_dropped) {
  auto peer = std::make_shared<BeastSocketPeer>(connection, service, std::move(on_dropped));
  peer->accept(request);
  return peer;
}

}  // namespace automata::serving
