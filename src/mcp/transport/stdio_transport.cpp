#include "base/json.hpp"
#include "mcp/transport/line_reader.hpp"
#include "mcp/transport/transport.hpp"
#include "os/process/piped_process.hpp"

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

  std::jthread ask(Json request, Headers /*headers*/) override {
    tell(request, {});
    return {};
  }

  void tell(const Json& message, const std::stop_token& /*stop*/) override {
    process_.write(dump(message) + "\n");
  }

 private:
  void end(const std::string& cause) {
    lines_.finish();
    mailbox().close(cause);
  }

  LineReader lines_;
  PipedProcess process_;  // Last, since its thread uses the rest.
};

}  // namespace

std::unique_ptr<Transport> open_stdio(Launch launch, Mailbox& mailbox, LogTail& log) {
  return std::make_unique<StdioTransport>(std::move(launch), mailbox, log);
}

}  // namespace automata::mcp
