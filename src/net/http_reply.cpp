#include <fmt/format.h>

#include <boost/beast/http/status.hpp>
#include <utility>

#include "net/http_outbox.hpp"
#include "net/http_server.hpp"

namespace automata {
namespace {

std::string reply_head(int status, const HttpHeaders& headers, std::string_view framing, bool keep_alive) {
  const std::string_view reason = obsolete_reason(boost::beast::http::int_to_status(status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", status, reason);
  for (const auto& [name, value] : headers) {
    if ((name + value).find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
      throw Error("A header of the reply holds a line break.");
    head += fmt::format("{}: {}\r\n", name, value);
  }
  return head.append(framing).append(keep_alive ? "\r\n" : "Connection: close\r\n\r\n");
}

}  // namespace

HttpReply::~HttpReply() {
  if (outbox_) outbox_->put("", HttpOutbox::State::abandoned);
}

void HttpReply::send(int status, const HttpHeaders& headers, std::string_view body) {
  const HttpOutbox::Options& options = outbox_->options();
  const std::string head =
      reply_head(status, headers, fmt::format("Content-Length: {}\r\n", body.size()), options.keep_alive);
  outbox_->put(head + std::string(options.head_only ? "" : body), HttpOutbox::State::finished);
}

void HttpReply::begin(int status, const HttpHeaders& headers) {
  const HttpOutbox::Options& options = outbox_->options();
  outbox_->put(reply_head(status, headers, options.chunked ? "Transfer-Encoding: chunked\r\n" : "",
                          options.keep_alive),
               HttpOutbox::State::open);
}

std::string HttpReply::framed(std::string_view bytes) const {
  const HttpOutbox::Options& options = outbox_->options();
  if (bytes.empty() || options.head_only) return "";  // An empty chunk is the end.
  return options.chunked ? fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes) : std::string(bytes);
}

bool HttpReply::write(std::string_view bytes) { return outbox_->put(framed(bytes), HttpOutbox::State::open); }

bool HttpReply::try_write(std::string_view bytes, std::size_t max_unsent) {
  return outbox_->put_unless_behind(framed(bytes), max_unsent);
}

void HttpReply::finish() {
  const HttpOutbox::Options& options = outbox_->options();
  outbox_->put(options.chunked && !options.head_only ? "0\r\n\r\n" : "", HttpOutbox::State::finished);
}

std::stop_token HttpReply::hang_up() const { return outbox_->hang_up(); }

bool HttpOutbox::put(std::string_view bytes, State then) {
  std::unique_lock lock(mutex_);
  if (then == State::open && std::this_thread::get_id() != server_thread_)
    room_.wait(lock, [&] { return !wake_ || unsent_.bytes.size() < options_.backlog_bytes; });
  return add(bytes, then);
}

bool HttpOutbox::put_unless_behind(std::string_view bytes, std::size_t max_unsent) {
  const std::scoped_lock lock(mutex_);
  return unsent_.bytes.size() < max_unsent && add(bytes, State::open);
}

bool HttpOutbox::add(std::string_view bytes, State then) {
  if (!wake_ || unsent_.state != State::open) return false;
  if (unsent_.bytes.empty()) wake_();  // Under the lock, so that the server cannot end meanwhile.
  unsent_.bytes += bytes;
  unsent_.state = then;
  return true;
}

HttpOutbox::Batch HttpOutbox::take() {
  const std::scoped_lock lock(mutex_);
  room_.notify_all();
  return {std::exchange(unsent_.bytes, {}), unsent_.state};
}

void HttpOutbox::close() {
  {
    const std::scoped_lock lock(mutex_);
    wake_ = nullptr;
  }
  hang_up_.request_stop();
  room_.notify_all();
}

}  // namespace automata
