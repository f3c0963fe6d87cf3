#include "assistant/notify/channels.hpp"
#include <algorithm>
#include "assistant/notify/post_formats.hpp"
#include "base/json.hpp"
#include "base/unicode.hpp"
#include "config/code_trust.hpp"
#include "net/http_client.hpp"
#include "os/desktop.hpp"

namespace automata::assistant {
namespace {

std::chrono::milliseconds retry_delay(const std::string& header, const std::string& body) {
  const Json in_header = parse_json(header).value_or(Json());
  const double seconds = std::max(in_header.is_number() ? in_header.get<double>() : 0,
                                  number_at(parse_json(body).value_or(Json()), "retry_after"));
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::clamp(Seconds(seconds), Seconds(0), Seconds(kMaxRetryDelay)));
}

// The URL is the secret, and a reply may quote it, so no error holds either.
void send_post(const Post& post, std::string_view setting, const std::stop_token& stop) {
  constexpr Seconds kTimeout(20);
  const Stopwatch sending;
  std::string retry_after;
  HttpRequest request{.url = post.url, .json = dump(post.body)};
  request.idle_timeout = [&] { return sending.elapsed() < kTimeout ? kTimeout : Seconds(1e-9); };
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
  if (response.status == 429) throw DeliveryThrottled(answer, retry_delay(retry_after, response.body));
  if (response.status >= 500 || response.status == 408) throw Error(answer);
  throw DeliveryRejected(fmt::format("{} Check `{}`.", answer, setting));
}

void send_to_desktop(const std::vector<std::filesystem::path>& writable,
                     const event::Announcement& announcement, const std::stop_token& stop) {
  const DesktopNotification note{
      announcement.title.empty() ? "local-automata" : clip_bytes(announcement.title, 200),
      clip_bytes(announcement.text, 2000), announcement.level == "urgent"};
  try {
    show_on_desktop(note, writable, stop);
  } catch (const UsageError& error) {
    throw DeliveryRejected(error.what());
  }
}

bool is_external(const Delivery& delivery) {
  return delivery.channel != kScreen && delivery.channel != kConversation;
}

// Both must hold, since a day may pass with the machine asleep.
bool has_expired(const Delivery& delivery, Moment now) {
  return is_external(delivery) && delivery.tries >= 12 &&
         now - delivery.notification.time > std::chrono::hours(24);
}

// Returns whether the channel can take its next message at once.
bool record_delivery_failure(const Dispatcher& dispatcher, Database& store, const Delivery& delivery,
                             const std::exception& failure) {
  const Moment now = dispatcher.clock();
  const std::string error = escape_invalid_utf8(failure.what());
  if (dynamic_cast<const DeliveryRejected*>(&failure) != nullptr || has_expired(delivery, now)) {
    mark_failed(store, delivery, error, std::nullopt);
    dispatcher.warn(fmt::format("A notification by {} is given up: {}", delivery.channel, error));
    return true;
  }
  std::chrono::milliseconds pause = std::chrono::seconds(1 << std::min(delivery.tries - 1, 10));
  const auto* throttled = dynamic_cast<const DeliveryThrottled*>(&failure);
  if (throttled != nullptr) pause = std::max(pause, throttled->pause);
  const Moment next_try = now + std::min<std::chrono::milliseconds>(pause, kMaxRetryDelay);
  mark_failed(store, delivery, error, next_try);
  if (throttled != nullptr) pause_channel(store, delivery.channel, next_try);
  if (delivery.tries == 1)
    dispatcher.warn(
        fmt::format("A notification by {} failed, and will be tried again: {}", delivery.channel, error));
  return false;
}

}  // namespace

std::vector<NotificationChannel> external_channels(const Settings& settings) {
  std::vector<NotificationChannel> channels;
  if (settings.notify.desktop)
    channels.push_back({"desktop", std::bind_front(send_to_desktop, directories_open_to_commands(settings))});
  const auto add_post = [&](const char* name, const std::string& url, auto* format) {
    if (url.empty()) return;
    channels.push_back({name, [=](const event::Announcement& announcement, const std::stop_token& stop) {
                          send_post(format(url, announcement), fmt::format("notify.{}_url", name), stop);
                        }});
  };
  add_post("ntfy", settings.notify.ntfy_url, ntfy_post);
  add_post("webhook", settings.notify.webhook_url, webhook_post);
  return channels;
}

void Dispatcher::deliver_due(Database& store, const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    const std::optional<Delivery> delivery = take_delivery(store, channel.name, clock());
    if (!delivery) return;
    Notification notification = delivery->notification;
    if (is_external(*delivery) && notification.source == kFromReminder &&
        clock() - notification.due > std::chrono::minutes(1))
      notification.is_late = true;
    try {
      channel.send(announcement_of(notification, locale), stop);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& failure) {
      if (record_delivery_failure(*this, store, *delivery, failure)) continue;
      return;
    }
    mark_delivered(store, *delivery);
  }
}

}  // namespace automata::assistant
