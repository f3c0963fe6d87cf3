#include <fmt/format.h>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "launcher/download/models.hpp"
#include "launcher/server_slot.hpp"
#include "model/client/server_errors.hpp"
#include "net/http_client.hpp"

namespace automata {
namespace {

class ReadinessWaiter {
 public:
  ReadinessWaiter(const ServerSlot& slot, const std::string& base_url, const Listener& notify,
                  const std::stop_token& stop)
      : slot_(slot), notes_(slot.notes()), base_url_(base_url), notify_(notify), stop_(stop) {}

  void wait(ReadyCheck check) {
    while (!is_healthy() || (check == ReadyCheck::answer && !slot_.was_ready() && !answers())) {
      check_progress();
      sleep_or_throw(Seconds(0.05), stop_);
    }
    slot_.mark_ready();
  }

 private:
  // Empty while the server is not there yet, or says that it is loading.
  std::optional<HttpResponse> ask(const HttpRequest& request) {
    try {
      HttpResponse response = http_.send(request, stop_);
      if (response.status != 503) return response;
      return std::nullopt;
    } catch (const NetworkError&) {
      return std::nullopt;
    }
  }

  bool is_healthy() {
    return ask({.url = base_url_ + "/health", .idle_timeout = [] { return Seconds(5); }}).has_value();
  }

  bool answers() {
    const Json body = {{"model", notes_.name_to_send},
                       {"messages", Json::array({{{"role", "user"}, {"content", prompt("launcher.trial")}}})},
                       {"max_tokens", 1}};
    const auto while_waiting = [this] {
      check_progress();
      return Seconds(0);
    };
    const auto response =
        ask({.url = base_url_ + "/chat/completions", .json = dump(body), .idle_timeout = while_waiting});
    // The user's own flags may have given it a key, or left llama-server with embeddings alone.
    if (!response || response->ok() || response->status == 401 || notes_.mlx_model.empty())
      return response.has_value();
    throw Error(
        slot_.failure_report(fmt::format("The model cannot answer ({}).", error_message(response->body))));
  }

  void check_progress() {
    if (!slot_.is_running()) throw Error(slot_.failure_report());
    event::Preparing now{.model = notes_.model};
    for (const auto& [repository, size] : notes_.downloads) {
      const std::int64_t arrived = mlx_downloaded_bytes(repository);
      if (arrived > 0 && arrived < size)
        now = {event::Preparing::Stage::downloading, repository, arrived, size};
    }
    if (std::exchange(shown_, now.bytes_done) != now.bytes_done) notify_(now);
  }

  const ServerSlot& slot_;
  ServerNotes notes_;
  const std::string& base_url_;
  const Listener& notify_;
  const std::stop_token& stop_;
  HttpClient http_;
  std::int64_t shown_ = -1;
};

}  // namespace

void wait_until_ready(const ServerSlot& slot, const std::string& base_url, ReadyCheck check,
                      const Listener& notify, const std::stop_token& stop) {
  ReadinessWaiter(slot, base_url, notify, stop).wait(check);
}

}  // namespace automata
