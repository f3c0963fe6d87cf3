#pragma once

#include <stop_token>
#include <string>

#include "automata/settings.hpp"
#include "net/http_client.hpp"

namespace automata {

/// The client of a speech server, with its error messages.
class SpeechService {
 public:
  /// `name` begins a sentence, and `remedy` is one, for when nothing answers.
  SpeechService(std::string name, std::string remedy) : name_(std::move(name)), remedy_(std::move(remedy)) {}

  /// Throws Error if the whole response has not come within `limit`.
  HttpResponse send(HttpRequest request, Seconds limit, const std::stop_token& stop);

  /// The body. Throws Error, with the server's message, for an error status.
  std::string body_of(HttpResponse response) const;

  [[noreturn]] void fail(const std::string& predicate) const;

 private:
  std::string name_;
  std::string remedy_;
  std::string address_;
  HttpClient http_;
};

/// Empty if `api_key_env` of [speech] names no variable. Throws UsageError if that is not set.
std::string speech_key(const SpeechSettings& settings);

}  // namespace automata
