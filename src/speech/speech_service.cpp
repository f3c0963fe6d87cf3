#include "speech/speech_service.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "model/client/server_errors.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"

namespace automata {

HttpResponse SpeechService::send(HttpRequest request, Seconds limit, const std::stop_token& stop) {
  // Errors are sent to devices, and the rest of a URL may hold a password, or what was to be said.
  const Url url = parse_url(request.url).value_or(Url());
  address_ = fmt::format("{}:{}", url.host, url.port);
  request.idle_timeout = [&, waiting = Stopwatch()] {
    if (waiting.elapsed() <= limit) return Seconds(0);
    fail(fmt::format("has not answered in {:.0f} s. Restart it, or give it a smaller model.", limit.count()));
  };
  try {
    return http_.send(request, stop);
  } catch (const NetworkError& error) {
    fail(fmt::format("does not answer ({}). {}", error.what(), remedy_));
  } catch (const Error& error) {
    if (!contains(error.what(), request.url)) throw;
    throw Error(replace_all(error.what(), request.url, address_));
  }
}

std::string SpeechService::body_of(HttpResponse response) const {
  if (response.ok()) return std::move(response.body);
  if (response.status == 401 || response.status == 403)
    fail("wants a key, or another one. Put it in a variable, and name that as `api_key_env` under [speech].");
  if (response.status == 404 || response.status == 405) {
    fail(fmt::format("answered {}: it knows no such route, model or voice. Correct them under [speech].",
                     response.status));
  }
  const std::string words = error_message(response.body);
  fail(fmt::format("answered {} ({}). Check its log, and the keys under [speech].", response.status,
                   escape_invalid_utf8(utf8_head(first_line(trim(words)), 200))));
}

void SpeechService::fail(const std::string& predicate) const {
  throw Error(fmt::format("{} at {} {}", name_, address_, predicate));
}

std::string speech_key(const SpeechSettings& settings) {
  if (settings.api_key_env.empty()) return "";
  std::string key = configured_variable(settings.api_key_env);
  if (key.empty())
    throw UsageError("The variable that `api_key_env` of [speech] names is not set. Export it with the key.");
  return key;
}

}  // namespace automata
