#include "mcp/transport/transport.hpp"

#include "base/text.hpp"
#include "mcp/transport/message.hpp"

namespace automata::mcp {

bool Transport::receive(std::string_view text, const std::stop_token& stop) {
  if (!contains(text, "{")) return false;
  std::optional<Json> parsed = parse_message(text);
  if (!parsed) {
    // An answer that cannot be read will not come again, so waiting for it would only run out the clock.
    if (trim(text).starts_with('{') && contains(text, "\"jsonrpc\"") && contains(text, "\"result\""))
      mailbox_.fail_all("Its answer is not valid JSON, or is over 64 levels deep or 20,000 members wide.");
    return false;
  }
  const auto take = [&](Json& message) {
    const bool is_response =
        message.contains("id") && (message.contains("result") || message.contains("error"));
    if (!is_response && !message.contains("method")) return false;
    if (const std::optional<Json> response = mailbox_.deliver(std::move(message))) send(*response, stop);
    return true;
  };
  if (!parsed->is_array()) return take(*parsed);
  bool any = false;
  for (Json& message : *parsed) any = take(message) || any;
  return any;
}

std::jthread Transport::run_request(int id, std::function<void(const std::stop_token&)> work) {
  return std::jthread([this, id, work = std::move(work)](const std::stop_token& stop) {
    std::exception_ptr failure;  // Outlives the handler: see cmake/Sanitizers.cmake.
    try {
      work(stop);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    if (failure) mailbox_.fail(id, failure);
  });
}

}  // namespace automata::mcp
