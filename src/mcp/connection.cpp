#include "mcp/connection.hpp"

#include <fmt/format.h>

#include "base/json.hpp"
#include "base/unicode.hpp"
#include "mcp/transport/message.hpp"

namespace automata::mcp {

Connection::Pending::Pending(Connection& connection, std::string_view method, Json params, Headers headers)
    : mailbox_(connection.mailbox_), id_(mailbox_.open_request()) {
  if (method == "tools/call") params["_meta"]["progressToken"] = id_;
  carrier_ = connection.transport_->ask(make_message(method, std::move(params), id_), std::move(headers));
}

Connection::Connection(const Opener& open, const Greeting& greeting, Deadline deadline,
                       const std::stop_token& stop)
    : greeting_(greeting) {
  mailbox_.set_root(greeting.root);
  transport_ = open(mailbox_);
  negotiate(deadline, stop);
}

Json Connection::request(const std::string& method, Json params, Deadline deadline,
                         const std::stop_token& stop, const OnProgress& on_progress, const Headers& headers) {
  constexpr int kMaxRounds = 100;
  for (int round = 0; round < kMaxRounds; ++round) {
    Pending pending(*this, method, stateless_ ? with_identity(params) : params, headers);
    try {
      if (!pending.wait(deadline, stop, on_progress)) throw TimedOut();
    } catch (const Error&) {
      cancel(pending.id(), stop.stop_requested() ? "Interrupted" : "Timed out");
      throw;
    }
    Json result = pending.take_result();
    if (text_at(result, "resultType") != "input_required") return result;

    // A stateless server asks by answering. We then make the request anew, with what it has asked for.
    params.erase("inputResponses");
    params.erase("requestState");
    if (result.contains("requestState")) params["requestState"] = result["requestState"];
    if (const Json& wanted = member(result, "inputRequests"); wanted.is_object() && !wanted.empty()) {
      params["inputResponses"] = inputs_for(wanted);
    } else {
      pause_for(Seconds(0.02) * round, stop);  // It is only busy.
    }
  }
  throw Error(fmt::format("It asked for more input {} times in a row.", kMaxRounds));
}

Json Connection::inputs_for(const Json& requests) const {
  Json inputs = Json::object();
  for (const auto& [key, wanted] : requests.items()) {
    const std::string method = text_at(wanted, "method");
    if (const std::optional<Json> result = mailbox_.result_for(method)) {
      inputs[key] = *result;
    } else if (method == "elicitation/create") {
      inputs[key] = {{"action", "decline"}};
    } else {
      throw Error(fmt::format("It needs {}, which we do not offer.", utf8_head(method, 80)));
    }
  }
  return inputs;
}

void Connection::cancel(int id, std::string_view reason) {
  if (stateless_ && greeting_.cancels_by_closing) return;
  try {
    transport_->tell(make_message("notifications/cancelled", {{"requestId", id}, {"reason", reason}}), {});
  } catch (const Error&) {
    return;  // A server that cannot be told is found out by the next request.
  }
}

bool Connection::responds(const std::stop_token& stop) {
  Pending ping(*this, stateless_ ? "server/discover" : "ping", stateless_ ? with_identity({}) : Json());
  return ping.wait(after(Seconds(2)), stop);
}

void Connection::move_root(const std::filesystem::path& directory, const std::stop_token& stop) {
  if (greeting_.root.empty() || !mailbox_.set_root(directory) || stateless_) return;
  transport_->tell(make_message("notifications/roots/list_changed"), stop);
}

}  // namespace automata::mcp
