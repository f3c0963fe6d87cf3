#include "front/web/audience.hpp"

#include "base/json.hpp"
#include "front/web/headers.hpp"

namespace automata::web {
namespace {

constexpr std::size_t kMostUnread = std::size_t{1} << 20;

std::string as_frame(const std::string& event) { return "data: " + event + "\n\n"; }

}  // namespace

bool Audience::Client::take(const std::string& bytes) {
  return stream.try_write(bytes, kMostUnread + snapshot_bytes);
}

void Audience::join(HttpReply reply, const std::vector<Json>& missed, const std::string& snapshot, int last) {
  HttpHeaders headers = data_headers("text/event-stream");
  headers["X-Accel-Buffering"] = "no";  // For nginx.
  reply.begin(200, headers);
  std::string opening = "retry: 1000\n\n" + (snapshot.empty() ? "" : as_frame(snapshot));
  for (const Json& event : missed) opening += as_frame(dump(event));
  clients_.push_back({std::move(reply), last, opening.size()});
  clients_.back().take(opening);
}

void Audience::tell(const Json& event) {
  if (!clients_.empty()) write(as_frame(dump(event)));
}

void Audience::send_snapshots(const std::function<std::string(int last)>& make) {
  std::map<int, std::string> frames;
  clients_.remove_if([&](Client& client) {
    std::string& frame = frames[client.last];
    if (frame.empty()) frame = as_frame(make(client.last));
    client.snapshot_bytes = std::max(client.snapshot_bytes, frame.size());
    return !client.take(frame);
  });
}

void Audience::write(const std::string& bytes) {
  clients_.remove_if([&](Client& client) { return !client.take(bytes); });
}

void Audience::dismiss() {
  for (Client& client : clients_) client.stream.finish();
  clients_.clear();
}

bool Audience::is_empty() {
  clients_.remove_if([](const Client& client) { return client.stream.hang_up().stop_requested(); });
  return clients_.empty();
}

}  // namespace automata::web
