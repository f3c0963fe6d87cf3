#include "front/terminal/daemon_client.hpp"

#include "assistant/daemon_instance.hpp"
#include "base/json.hpp"
#include "net/event_stream.hpp"

namespace automata::terminal {

std::string DaemonClient::find(const std::stop_token& stop) {
  const Stopwatch waiting;
  std::optional<std::string> url = running_daemon_url();
  for (; url == "" && waiting.elapsed() < kUsualPatience; url = running_daemon_url())
    pause_for(Seconds(0.05), stop);
  if (url.value_or("").empty()) throw Error(words_(phrase::kNoDaemon));
  const std::scoped_lock lock(mutex_);
  token_ = access_token();
  url_ = *url;
  return url_;
}

Json DaemonClient::get(const std::string& path, const std::stop_token& stop, Seconds patience) {
  return send(path, {}, patience, stop);
}

Json DaemonClient::act(const std::string& action, const Json& body, const std::stop_token& stop,
                       Seconds patience) {
  return send(fmt::format("/api/conversations/{}/{}", kMainConversation, action), {.json = dump(body)},
              patience, stop);
}

void DaemonClient::discard_unsent(const std::string& id, const std::stop_token& stop) {
  send(fmt::format("/api/conversations/{}/unsent/{}", kMainConversation, id), {.method = "DELETE"},
       kUsualPatience, stop);
}

void DaemonClient::listen(const std::function<void(const Json&)>& on_event, const std::stop_token& stop) {
  constexpr int kLatest = 50;  // The whole of a lasting conversation would pass the limit on one event.
  EventStream events([&](std::string_view data) {
    if (const std::optional<Json> json = parse_json(data)) on_event(*json);
  });
  send(fmt::format("/api/events?conversation={}&last={}", kMainConversation, kLatest),
       {.on_data = [&](int /*status*/, std::string_view bytes) { events.feed(bytes); }}, Seconds(0), stop);
}

Json DaemonClient::send(const std::string& path, HttpRequest request, Seconds patience,
                        const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::string url = url_;
  request.bearer = token_;
  lock.unlock();
  request.url = url + path;
  request.patience = [patience] { return patience; };
  request.may_connect = [](const auto&, const auto&) { return true; };  // So that no proxy sees the token.
  HttpResponse response;
  try {
    response = HttpClient().send(request, stop);
  } catch (const NetworkError& error) {
    throw Error(words_(phrase::kDaemonSilent, url, error.what()));
  }
  Json answer = parse_json(response.body).value_or(Json());
  if (response.ok()) return answer;
  if (response.status == 401) throw Error(words_(phrase::kTokenRefused));
  const std::string reason = text_at(answer, "error");
  throw Error(reason.empty() ? words_(phrase::kDaemonSilent, url, fmt::format("HTTP {}", response.status))
                             : reason);
}

}  // namespace automata::terminal
