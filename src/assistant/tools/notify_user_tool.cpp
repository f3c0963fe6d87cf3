#include <algorithm>

#include "assistant/daemon_instance.hpp"
#include "assistant/notify/channels.hpp"
#include "assistant/notify/reports.hpp"
#include "assistant/tools/tool_parts.hpp"
#include "base/prompts.hpp"

namespace automata::assistant {
namespace {

// With no daemon, each outside channel gets one try now, and the next daemon takes up the rest.
ToolResult deliver_without_daemon(const ToolKit& kit, Database& store, const std::stop_token& stop) {
  const Locale locale = locale_of(kit.settings);
  const std::vector<NotificationChannel> channels = external_channels(kit.settings);
  std::string errors;
  if (!channels.empty()) {
    std::vector<std::string> names = {kScreen, kConversation};
    std::ranges::transform(channels, std::back_inserter(names), &NotificationChannel::name);
    release_due(store, names, real_now());
    for (const NotificationChannel& channel : channels)
      Dispatcher{channel, locale, real_now, [&](const std::string& text) { errors += text + "\n"; }}
          .deliver_due(store, stop);
    if (errors.empty())
      return {.text = prompt("notify.sent"), .summary = locale.format({"Sent", "送信しました"})};
  }
  const std::string waiting =
      locale.format({"No daemon is running, so it waits until you start `local-automata daemon`.",
                     "デーモンが動いていないため、`local-automata daemon` を起動するまで保留します。"});
  kit.notify(event::Notice{event::Notice::Level::warning, errors + waiting});
  return {.text = errors + waiting, .summary = locale.format({"Waiting in the outbox", "送信待ちです"})};
}

// In a chat the user may well ask for the same message again, so only a stutter of the model is dropped.
ToolResult run_notify_user(const ToolKit& kit, const Json& arguments, const ToolContext& context) {
  const Locale locale = locale_of(kit.settings);
  Notification report = notification_in(arguments, locale, real_now());
  report.source = kFromChat;
  Database store = open_schedule();
  const std::vector<Notification> latest =
      posted_since(store, kFromChat, report.time - std::chrono::minutes(1), 1);
  if (std::ranges::count(latest, report.text, &Notification::text) > 0)
    return {.text = prompt("notify.repeat"), .summary = locale.format({"Sent already", "送信済みです"})};
  post(store, report);
  if (!running_daemon_url()) return deliver_without_daemon(kit, store, context.stop);
  return {.text = prompt("notify.queued"), .summary = locale.format({"On its way", "送信します"})};
}

}  // namespace

Tool notify_user_tool(const ToolKit& kit) {
  Tool tool = notify_tool_outline();
  tool.run = std::bind_front(run_notify_user, kit);
  return tool;
}

}  // namespace automata::assistant
