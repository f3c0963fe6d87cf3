// Telegram's Bot API, by long polling.
#include <optional>

#include "base/text.hpp"
#include "front/messengers/channel.hpp"
#include "front/messengers/service_client.hpp"
#include "front/messengers/telegram_format.hpp"
#include "net/url.hpp"

namespace automata::messengers {
namespace {

class TelegramChannel final : public Channel {
 public:
  TelegramChannel(const std::string& url, const std::string& token, Inbox& inbox)
      : url_(url.empty() ? "https://api.telegram.org" : url),
        token_(replace_all(encode_url_part(token), "%3A", ":")),
        bot_(std::to_string(leading_number(token))),
        client_("Telegram", token),
        inbox_(inbox) {}

  std::string identify(const std::stop_token& stop) override {
    return "@" + text_at(call("getMe", Json::object(), stop), "username");
  }

  // The offset is never stored: Telegram repeats what was not confirmed, and the inbox knows what it has had.
  void listen(const std::stop_token& stop) override {
    constexpr int kPollSeconds = 50;
    std::int64_t offset = 0;
    for (int wait = 0;; wait = kPollSeconds) {
      Json asked = {{"timeout", wait}, {"allowed_updates", {"message", "callback_query"}}};
      if (offset != 0) asked["offset"] = offset;
      const Stopwatch polling;
      const Json updates = call("getUpdates", asked, stop, Seconds(wait + 20));
      if (!updates.is_array()) throw Error("Telegram's list of updates is not a list. Check `url`.");
      inbox_.connected();
      offset = 0;  // After a silent week the ids start anew, perhaps lower.
      for (const Json& update : updates) {
        if (const auto message = telegram::read_message(bot_, member(update, "message")))
          inbox_.receive(*message);
        take_press(member(update, "callback_query"), stop);
        offset = telegram::offset_after(update);
      }
      // A proxy that answers at once must not be asked in a tight loop.
      if (wait > 0 && updates.empty())
        sleep_or_throw(std::max(Seconds(0), Seconds(1) - polling.elapsed()), stop);
    }
  }

  std::string send(const Outgoing& message, const std::stop_token& stop) override {
    return telegram::message_id(bot_, call("sendMessage", telegram::message_body(message), stop));
  }

  void show_typing(const std::string& chat, const std::stop_token& stop) override {
    call("sendChatAction", {{"chat_id", leading_number(chat)}, {"action", "typing"}}, stop);
  }

  std::string download(const RemoteFile& file, const std::stop_token& stop) override {
    Json found;
    try {
      found = call("getFile", {{"file_id", file.handle}}, stop);
    } catch (const DeliveryRejected& error) {
      throw UsageError(fmt::format("{} It gives a bot files of up to 20 MB.", error.what()));
    }
    return client_.download(
        {.url = fmt::format("{}/file/bot{}/{}", url_, token_, encode_url_path(text_at(found, "file_path")))},
        stop);
  }

  std::size_t max_length() const override { return 4096; }

 private:
  Json call(const char* method, const Json& body, const std::stop_token& stop,
            Seconds timeout = Seconds(30)) {
    ServiceReply reply = client_.call({.url = fmt::format("{}/bot{}/{}", url_, token_, method),
                                       .json = dump(body),
                                       .idle_timeout = [timeout] { return timeout; }},
                                      stop);
    const std::optional<bool> is_ok = flag_at(reply.body, "ok");
    if (is_ok == true) return member(reply.body, "result");
    if (!is_ok && reply.status != 429)  // As from a proxy, or a network's login page.
      throw Error(fmt::format("What answers for Telegram is not its Bot API (HTTP {}).", reply.status));
    if (reply.status == 409)
      throw Error(
          "Another program reads this Telegram bot, or it has a webhook. Give the assistant its own bot.");
    if (reply.status == 404) reply.status = 401;  // Its answer to a token of the wrong form.
    reply.retry_after =
        std::max(reply.retry_after, Seconds(number_at(member(reply.body, "parameters"), "retry_after")));
    client_.fail(reply, text_at(reply.body, "description"));
  }

  void take_press(const Json& press, const std::stop_token& stop) {
    const std::optional<Incoming> incoming = telegram::read_press(bot_, press);
    if (!incoming) return;
    inbox_.receive(*incoming);
    try {
      call("answerCallbackQuery", {{"callback_query_id", text_at(press, "id")}}, stop);
    } catch (const DeliveryRejected&) {
      return;  // It only ends the button's spinner, and is refused after some seconds.
    }
  }

  const std::string url_;
  const std::string token_;
  const std::string bot_;
  ServiceClient client_;
  Inbox& inbox_;
};

}  // namespace

std::unique_ptr<Channel> telegram_channel(const std::string& url, const std::string& token, Inbox& inbox) {
  return std::make_unique<TelegramChannel>(url, token, inbox);
}

}  // namespace automata::messengers
