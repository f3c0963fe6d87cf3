#include "mcp/connect.hpp"

#include "base/digest.hpp"
#include "base/json.hpp"
#include "mcp/errors.hpp"
#include "os/files.hpp"
#include "os/open_directory.hpp"

namespace automata::mcp {
namespace {

constexpr Seconds kTimeToStart(180);  // Enough for npx or uvx to download a server.

// An empty file in the cache, for a server that ignores `server/discover` or dies of it.
class ProbeMemory {
 public:
  explicit ProbeMemory(const McpServer& server)
      : file_(cache_directory() / "mcp" /
              sha256(dump(Json::array({server.command, server.args, server.cwd.string(), server.url})))) {}

  bool says_skip() const {
    std::error_code ignored;
    return fs::exists(file_, ignored);
  }

  void learn_from(const Connection& connection) const {
    std::error_code ignored;
    try {
      if (connection.answered_probe()) {
        fs::remove(file_, ignored);
      } else if (!says_skip()) {
        replace_file(private_directory(file_.parent_path()) / file_.filename(), "");
      }
    } catch (const Error&) {
      return;  // The next start finds out again.
    }
  }

 private:
  fs::path file_;
};

std::unique_ptr<Connection> start_program(const McpServer& server, const Surroundings& around, LogTail& log,
                                          const std::stop_token& stop) {
  Launch launch = launch_of(server, around);
  const OpenDirectory directory(server.cwd.empty() ? "." : server.cwd);
  launch.directory = directory.descriptor();
  const ProbeMemory memory(server);
  const auto attempt = [&](Seconds head_start) {
    log.clear();
    auto connection = std::make_unique<Connection>(
        [&](Mailbox& mailbox) { return open_stdio(launch, mailbox, log); },
        Greeting{head_start, root_for(server, around)}, after(kTimeToStart), stop);
    memory.learn_from(*connection);
    return connection;
  };
  if (memory.says_skip()) return attempt(Seconds(0));
  try {
    return attempt(Seconds(0.5));
  } catch (const Lost&) {  // Some older servers end, or hang, unless the first message is `initialize`.
    return attempt(Seconds(0));
  } catch (const TimedOut&) {
    return attempt(Seconds(0));
  }
}

std::unique_ptr<Connection> reach_url(const McpServer& server, const Surroundings& around,
                                      const std::stop_token& stop) {
  const Headers headers = headers_of(server);
  const ProbeMemory memory(server);
  const auto attempt = [&](bool as_sse) {
    const auto open = [&](Mailbox& mailbox) {
      return as_sse ? open_sse(server.url, headers, mailbox, stop)
                    : open_streamable_http(server.url, headers, mailbox);
    };
    const Greeting greeting{Seconds(as_sse || memory.says_skip() ? 0 : 5), root_for(server, around), !as_sse};
    auto connection = std::make_unique<Connection>(open, greeting, after(kTimeToStart), stop);
    if (!as_sse) memory.learn_from(*connection);
    return connection;
  };
  const std::string path = server.url.substr(0, server.url.find_first_of("?#"));
  const bool looks_like_sse = path.ends_with("/sse") || path.ends_with("/sse/");
  try {
    return attempt(looks_like_sse);
  } catch (const Refusal& first) {
    const int status = first.http_status();
    if (status / 100 != 4 || status == 401 || status == 403) throw;
    try {
      return attempt(!looks_like_sse);
    } catch (const Refusal&) {
      throw first;  // That of the likelier transport.
    }
  }
}

}  // namespace

std::unique_ptr<Connection> connect_to(const McpServer& server, const Surroundings& around, LogTail& log,
                                       const std::stop_token& stop) {
  return server.url.empty() ? start_program(server, around, log, stop) : reach_url(server, around, stop);
}

}  // namespace automata::mcp
