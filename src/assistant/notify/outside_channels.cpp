#include <algorithm>

#include "assistant/notify/channels.hpp"
#include "assistant/notify/post_formats.hpp"
#include "base/json.hpp"
#include "config/code_trust.hpp"
#include "net/http_client.hpp"
#include "os/desktop.hpp"

namespace automata::assistant {
namespace {

std::chrono::milliseconds pause_asked(const std::string& header, const std::string& body) {
  const Json in_header = parse_json(header).value_or(Json());
  const double seconds = std::max(in_header.is_number() ? in_header.get<double>() : 0,
                                  number_at(parse_json(body).value_or(Json()), "retry_after"));
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::clamp(Seconds(seconds), Seconds(0), Seconds(kLongestPause)));
}

// The URL is the secret, and a reply may quote it, so no error holds either.
void send_post(const Post& post, std::string_view setting, const std::stop_token& stop) {
  constexpr Seconds kPatience(20);
  const Stopwatch sending;
  std::string retry_after;
  HttpRequest request{.url = post.url, .json = dump(post.body)};
  request.patience = [&] { return sending.elapsed() < kPatience ? kPatience : Seconds(1e-9); };
  request.on_data = [](int, std::string_view) {};
  request.on_headers = [&](int, const HttpHeaders& headers) {
    if (const auto found = headers.find("retry-after"); found != headers.end()) retry_after = found->second;
  };
  HttpResponse response;
  try {
    response = HttpClient().send(request, stop);
  } catch (const Cancelled&) {
    throw;
  } catch (const NetworkError& error) {
    const bool timed_out = error.kind() == NetworkError::Kind::timed_out;
    throw Error(fmt::format("{}. Check the network, and `{}`.", timed_out ? "No reply in 20 s" : error.what(),
                            setting));
  } catch (const Error&) {
    throw Error(fmt::format("The reply could not be read. Check `{}`.", setting));
  }
  if (response.ok()) return;
  const std::string answer = fmt::format("The server answered HTTP {}.", response.status);
  if (response.status == 429) throw Throttled(answer, pause_asked(retry_after, response.body));
  if (response.status >= 500 || response.status == 408) throw Error(answer);
  throw Rejected(fmt::format("{} Check `{}`.", answer, setting));
}

void send_to_desktop(const std::vector<std::filesystem::path>& writable, const event::Announcement& said,
                     const std::stop_token& stop) {
  const DesktopNote note{said.title.empty() ? "local-automata" : fitted_to_bytes(said.title, 200),
                         fitted_to_bytes(said.text, 2000), said.level == "urgent"};
  try {
    show_on_desktop(note, writable, stop);
  } catch (const UsageError& error) {
    throw Rejected(error.what());
  }
}

}  // namespace

std::vector<Channel> outside_channels(const Settings& settings) {
  std::vector<Channel> channels;
  if (settings.notify.desktop)
    channels.push_back({"desktop", std::bind_front(send_to_desktop, directories_open_to_commands(settings))});
  if (!settings.notify.ntfy_url.empty()) {
    channels.push_back({"ntfy", [url = settings.notify.ntfy_url](const event::Announcement& said,
                                                                 const std::stop_token& stop) {
                          send_post(ntfy_post(url, said), "notify.ntfy_url", stop);
                        }});
  }
  if (!settings.notify.webhook_url.empty()) {
    channels.push_back({"webhook", [url = settings.notify.webhook_url](const event::Announcement& said,
                                                                       const std::stop_token& stop) {
                          send_post(webhook_post(url, said), "notify.webhook_url", stop);
                        }});
  }
  return channels;
}

}  // namespace automata::assistant
