#include <fmt/format.h>

#include "net/http_server.hpp"
#include "net/http_server_outbox.hpp"

namespace automata {
namespace {

std::string reply_head(int status, const HttpHeaders& headers, std::string_view framing, bool keep_alive) {
  std::string head = fmt::format("HTTP/1.1 {} {}\r\n", status, reason_phrase(status));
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
  const HttpOutbox::Terms& terms = outbox_->terms();
  const std::string head =
      reply_head(status, headers, fmt::format("Content-Length: {}\r\n", body.size()), terms.keep_alive);
  outbox_->put(head + std::string(terms.head_only ? "" : body), HttpOutbox::State::finished);
}

void HttpReply::begin(int status, const HttpHeaders& headers) {
  const HttpOutbox::Terms& terms = outbox_->terms();
  outbox_->put(
      reply_head(status, headers, terms.chunked ? "Transfer-Encoding: chunked\r\n" : "", terms.keep_alive),
      HttpOutbox::State::open);
}

std::string HttpReply::framed(std::string_view bytes) const {
  const HttpOutbox::Terms& terms = outbox_->terms();
  if (bytes.empty() || terms.head_only) return "";  // An empty chunk is the end.
  return terms.chunked ? fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes) : std::string(bytes);
}

bool HttpReply::write(std::string_view bytes) { return outbox_->put(framed(bytes), HttpOutbox::State::open); }

bool HttpReply::try_write(std::string_view bytes, std::size_t most_unsent) {
  return outbox_->put_unless_behind(framed(bytes), most_unsent);
}

void HttpReply::finish() {
  const HttpOutbox::Terms& terms = outbox_->terms();
  outbox_->put(terms.chunked && !terms.head_only ? "0\r\n\r\n" : "", HttpOutbox::State::finished);
}

std::stop_token HttpReply::hang_up() const { return outbox_->hang_up(); }

}  // namespace automata
