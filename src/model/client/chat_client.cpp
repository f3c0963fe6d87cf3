#include "model/client/chat_client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "config/names.hpp"
#include "model/client/response_reader.hpp"
#include "model/client/retries.hpp"
#include "model/client/server_errors.hpp"

namespace automata {
namespace {

// Applies once output has begun. Ollama and MLX are silent while the model writes a whole call.
constexpr Seconds kSilenceAfterOutput{1800};

// Some servers mangle a call, but only when they stream.
struct GarbledStream : Error {
  using Error::Error;
};

// How long a response that is not closed may go without a chunk before it counts as complete; 0 for ever.
Seconds grace_for(ResponseReader& reader) {
  if (reader.is_done()) return Seconds(0.2);  // A connection that closes its response can be used again.
  return Seconds(reader.assembler().has_ended() ? 3 : 0);  // The counts may follow.
}

// Where the server's reason for the end is at odds with what else is known.
void correct_stop(Reply& reply, const ReplyAssembler& assembler, const Request& request,
                  const Dialect& dialect) {
  // Some servers say "tool_calls" whenever there is one, even if the limit ended it.
  if (!reply.message.calls.empty() && reply.usage.completion_tokens == request.max_tokens)
    mark_cut_off(reply);
  // mlx_lm drops a call that it cannot parse, and still says that there was one. From others, that word
  // beside an answer may mean nothing.
  if (assembler.has_announced_calls() && reply.message.calls.empty() &&
      (dialect.name == dialect::kMlxLm.name || trim(reply.message.text).empty())) {
    reply.stop = Reply::Stop::rejected;
  }
}

std::vector<std::string> names_of_tools(const Request& request) {
  std::vector<std::string> names;
  names.reserve(request.tools.size());
  for (const ToolSpec& tool : request.tools) names.push_back(tool.name);
  return names;
}

event::Notice debug_notice(Seconds taken, std::size_t bytes_sent, const Usage& usage) {
  return {event::Notice::Level::debug,
          fmt::format("model call: {:.3f} s, {} bytes sent, {} prompt tokens ({} cached), {} written",
                      taken.count(), bytes_sent, usage.prompt_tokens, usage.cached_tokens,
                      usage.completion_tokens)};
}

}  // namespace

ChatClient::ChatClient(const Settings& settings, Endpoint endpoint, ServerInfo server, HttpClient http)
    : settings_(settings),
      endpoint_(std::move(endpoint)),
      server_(std::move(server)),
      http_(std::move(http)),
      wire_{settings.stream} {}

Reply ChatClient::complete(const Request& request, const Listener& notify, const std::stop_token& stop) {
  std::optional<Request> lowered;
  WireOptions wire = wire_;
  Retries retries(settings_, endpoint_.base_url);
  for (;;) {
    const Request& current = lowered ? *lowered : request;
    try {
      return attempt(current, wire, notify, stop);
    } catch (const GarbledStream& error) {
      notify(event::ReplyDiscarded{error.what()});
      wire.stream = false;
    } catch (const OutputRejected& error) {
      notify(event::ReplyDiscarded{error.what()});
      return {.stop = Reply::Stop::rejected};
    } catch (const ThinkingFieldRefused&) {
      if (!wire.switch_thinking || request.has_thought_closed) throw;
      wire.switch_thinking = wire_.switch_thinking = false;
    } catch (const ReplyLimitTooHigh& error) {
      constexpr int kMinUseful = 256;
      if (error.window > 0) server_.window = error.window;
      const int room = error.window > 0 ? error.window - estimate_tokens(request) : current.max_tokens;
      const int next = std::min(room, current.max_tokens / 2);
      if (next < kMinUseful) throw;
      (lowered = request)->max_tokens = next;
    } catch (const PassingFailure& error) {
      const Seconds wait = retries.wait_after(error);
      if (error.cause == PassingFailure::Cause::loading) {
        notify(event::Preparing{.model = server_.model});
      } else if (error.wait > Seconds(0)) {
        notify(
            event::ReplyDiscarded{fmt::format("{} Trying again in {:.0f} s.", error.what(), wait.count())});
      } else {
        notify(event::ReplyDiscarded{error.what()});
      }
      sleep_or_throw(wait, stop);
    }
  }
}

Reply ChatClient::attempt(const Request& request, const WireOptions& wire, const Listener& notify,
                          const std::stop_token& stop) {
  ResponseReader reader(notify, names_of_tools(request));
  ReplyAssembler& assembler = reader.assembler();
  std::optional<Stopwatch> writing;
  const auto timeout = [&] {
    return settings_.request_timeout > 0 || !writing ? Seconds(settings_.request_timeout)
                                                     : kSilenceAfterOutput;
  };
  Stopwatch since_chunk;  // Comments do not count, since a gateway may send them for ever.
  const auto is_complete = [&] {
    return grace_for(reader) > Seconds(0) && since_chunk.elapsed() > grace_for(reader);
  };
  const auto feed = [&](int /*status*/, std::string_view bytes) {
    const std::size_t chunks = reader.chunks_read();
    reader.feed(bytes);
    if (reader.chunks_read() != chunks) since_chunk = {};
    if (!writing && assembler.has_output()) writing.emplace();
  };
  const HttpRequest http_request{.url = endpoint_.base_url + "/chat/completions",
                                 .json = request_body(request, server_, messages_.write(request, server_),
                                                      request_fields(request, settings_, server_, wire)),
                                 .bearer = endpoint_.api_key,
                                 .idle_timeout = timeout,
                                 .on_data = feed,
                                 .is_complete = is_complete};
  const Stopwatch whole;
  try {
    const HttpResponse response = http_.send(http_request, stop);
    if (!response.ok()) throw_server_error(response.status, response.body, response.retry_after);
    if (!reader.finish()) throw NetworkError(NetworkError::Kind::dropped, "the reply stopped short");
  } catch (const NetworkError& error) {
    const bool is_whole = assembler.has_finish_reason() || (reader.is_done() && reader.finish());
    if (!is_whole && error.kind() == NetworkError::Kind::timed_out) {
      throw ReplyTimedOut(
          fmt::format("The model server gave {}. Raise `request_timeout` to wait longer.", error.what()));
    }
    if (!is_whole) {
      throw PassingFailure(fmt::format("The connection to the model server broke: {}.", error.what()),
                           PassingFailure::Cause::broken);
    }
  }
  if (wire.stream && assembler.has_garbled_call())
    throw GarbledStream("The model server garbled a streamed call.");
  Reply reply = assembler.finish(aid_is_on(settings_, Aid::repair));
  correct_stop(reply, assembler, request, server_.dialect);
  Usage& usage = reply.usage;
  if (usage.tokens_per_second == 0 && writing && writing->elapsed() > Seconds(0.2)) {
    usage.tokens_per_second = usage.completion_tokens / writing->elapsed().count();
  }
  if (settings_.debug) notify(debug_notice(whole.elapsed(), http_request.json->size(), usage));
  return reply;
}

}  // namespace automata
