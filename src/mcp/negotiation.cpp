#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "automata/version.hpp"
#include "base/json.hpp"
#include "base/unicode.hpp"
#include "mcp/connection.hpp"
#include "mcp/transport/message.hpp"

namespace automata::mcp {
namespace {

constexpr auto kStatelessVersion = "2026-07-28";
constexpr auto kHandshakeVersions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"});

Json client_info() { return {{"name", "local-automata"}, {"version", version()}}; }

bool promises_changes(const Json& greeting) {
  return member(member(member(greeting, "capabilities"), "tools"), "listChanged") == true;
}

Deadline within(Seconds duration, Deadline deadline) { return std::min(after(duration), deadline); }

}  // namespace

// Silence may be an old server that ignores the probe, or any server that is still starting. So we do not
// wait it out: the handshake follows, and if a server takes that, it holds.
void Connection::negotiate(Deadline deadline, const std::stop_token& stop) {
  std::optional<Pending> probe;
  if (greeting_.head_start > Seconds(0)) probe.emplace(*this, "server/discover", with_identity({}));
  if (probe && probe->wait(within(greeting_.head_start, deadline), stop)) {
    if (adopt_stateless(*probe, deadline, stop)) return;
    probe.reset();
  }
  Pending hello(*this, "initialize",
                {{"protocolVersion", kHandshakeVersions.front()},
                 {"capabilities", capabilities(false)},
                 {"clientInfo", client_info()}});
  const auto probe_is_answered = [&] { return probe && !mailbox_.awaits(probe->id()); };
  for (bool was_answered = false; !hello.wait(within(Seconds(1), deadline), stop);) {
    if (std::chrono::steady_clock::now() >= deadline) throw TimedOut();
    if (was_answered) {  // A whole second ago, so it may be the handshake that this server ignores.
      if (adopt_stateless(*probe, deadline, stop)) return;
      probe.reset();
    }
    was_answered = probe_is_answered();
  }
  answered_probe_ = answered_probe_ || probe_is_answered();
  try {
    adopt_handshake(hello.take_result(), stop);
  } catch (const Refusal&) {
    if (answered_probe_ && !probe) throw;
    if (!probe) probe.emplace(*this, "server/discover", with_identity({}));
    if (!probe->wait(within(Seconds(5), deadline), stop) || !adopt_stateless(*probe, deadline, stop)) throw;
  }
}

bool Connection::adopt_stateless(Pending& probe, Deadline deadline, const std::stop_token& stop,
                                 bool may_retry) {
  answered_probe_ = true;
  Json result;
  try {
    result = probe.take_result();
  } catch (const Refusal& refusal) {
    if (refusal.code() != kUnsupportedVersion || !may_retry) return false;
    // Servers behind one address may differ while they are upgraded.
    Pending again(*this, "server/discover", with_identity({}));
    return again.wait(within(Seconds(5), deadline), stop) && adopt_stateless(again, deadline, stop, false);
  } catch (const Error&) {
    return false;  // If the trouble is not the probe's doing, the handshake meets it too, and reports it.
  }
  const Json& versions = member(result, "supportedVersions");
  if (std::count(versions.begin(), versions.end(), kStatelessVersion) == 0) return false;
  stateless_ = true;
  announces_changes_ = promises_changes(result);
  if (announces_changes_) {
    const Json params = {{"notifications", {{"toolsListChanged", true}}}};
    transport_->listen(make_message("subscriptions/listen", with_identity(params), "listen"));
  }
  return true;
}

void Connection::adopt_handshake(const Json& result, const std::stop_token& stop) {
  const std::string agreed = text_at(result, "protocolVersion");
  if (std::ranges::count(kHandshakeVersions, agreed) == 0) {
    throw Refusal(fmt::format("It speaks version \"{}\" of MCP, and we speak those from 2024-11-05 to {}.",
                              utf8_head(agreed, 40), kStatelessVersion),
                  kUnsupportedVersion);
  }
  announces_changes_ = promises_changes(result);
  transport_->use_version(agreed);
  transport_->tell(make_message("notifications/initialized"), stop);
  transport_->listen(nullptr);
}

Json Connection::with_identity(Json params) const {
  params["_meta"] = {{kVersionKey, kStatelessVersion},
                     {"io.modelcontextprotocol/clientCapabilities", capabilities(true)},
                     {"io.modelcontextprotocol/clientInfo", client_info()}};
  return params;
}

Json Connection::capabilities(bool stateless) const {
  Json offered = Json::object();
  if (!greeting_.root.empty()) offered["roots"] = stateless ? Json::object() : Json{{"listChanged", true}};
  return offered;
}

}  // namespace automata::mcp
