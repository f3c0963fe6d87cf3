#include <algorithm>
#include <utility>

#include "base/json.hpp"
#include "mcp/transport/message.hpp"
#include "mcp/transport/transport.hpp"
#include "os/process/process.hpp"

namespace automata::mcp {
namespace {

class StdioTransport final : public Transport {
 public:
  StdioTransport(Launch launch, Mailbox& inbox, LogTail& log)
      : Transport(inbox),
        lines_([this](std::string_view line) { return receive(line, {}); }, log),
        process_(std::move(launch), {.output = [this](std::string_view bytes) { lines_.feed(bytes); },
                                     .errors = [&log](std::string_view bytes) { log.add(bytes); },
                                     .ended = [this](const std::string& cause) { end(cause); }}) {}

  std::jthread send_request(Json request, Headers /*headers*/) override {
    send(request, {});
    return {};
  }

  void send(const Json& message, const std::stop_token& /*stop*/) override {
    process_.write(dump(message) + "\n");
  }

 private:
  void end(const std::string& cause) {
    lines_.finish();
    mailbox().close(cause);
  }

  LineReader lines_;
  BackgroundProcess process_;  // Last, since its thread uses the rest.
};

}  // namespace

std::unique_ptr<Transport> open_stdio(Launch launch, Mailbox& mailbox, LogTail& log) {
  return std::make_unique<StdioTransport>(std::move(launch), mailbox, log);
}

void LineReader::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(piece.size());
    line_ += piece;
    if (line_.size() > kMaxMessageBytes) {
      line_.clear();
      throw Error(kMessageTooLarge);
    }
    if (piece.ends_with('\n')) take_line(std::exchange(line_, {}));
  }
}

void LineReader::take_line(const std::string& line) {
  constexpr int kMaxStrayLines = 100'000;
  if (receive_(line)) {
    stray_lines_ = 0;
    return;
  }
  log_.add(line);
  if (++stray_lines_ > kMaxStrayLines) throw Error("It printed 100,000 lines in a row that are no messages.");
}

}  // namespace automata::mcp
