#include "speech/speech_server.hpp"

#include <fmt/format.h>

#include "net/http_client.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr Seconds kSpeechStartTimeout{300};
constexpr Seconds kMinUptime{60};
constexpr int kMaxQuickExits = 3;

// Only whisper.cpp knows the route, but the others listen only once their voice is loaded.
bool is_answering(const std::string& url, const std::stop_token& stop) {
  try {
    return HttpClient()
               .send({.url = url + "/health", .idle_timeout = [] { return Seconds(5); }}, stop)
               .status != 503;
  } catch (const NetworkError&) {
    return false;
  }
}

}  // namespace

SpeechServer::SpeechServer(SpeechProgram program, int port, Environment environment)
    : program_(std::move(program)), port_(port), environment_(std::move(environment)) {
  program_.argv.insert(program_.argv.end(), {"--host", "127.0.0.1", "--port", fmt::to_string(port)});
  start();
}

std::string SpeechServer::url() const { return fmt::format("http://127.0.0.1:{}", port_); }

void SpeechServer::start() {
  process_.reset();
  log_.clear();
  has_ended_ = false;
  uptime_ = {};
  // ggml loads libraries from the current directory and Piper voices, so it must not be one that the model
  // writes.
  const Fd directory = open_for_reading("/");
  const auto keep = [this](std::string_view text) { log_.add(text); };
  const auto ended = [this](const std::string& cause) {
    cause_ = cause;
    has_ended_ = true;
  };
  process_.emplace(Launch{.argv = program_.argv, .environment = environment_, .directory = directory.get()},
                   BackgroundProcess::Readers{keep, keep, ended});
}

void SpeechServer::wait_until_ready(const std::stop_token& stop) {
  while (!is_answering(url(), stop)) {
    if (has_ended_) throw Error(exit_message());
    if (uptime_.elapsed() > kSpeechStartTimeout) {
      throw Error(fmt::format("{} has not started in {} s. Choose a smaller model.{}", name(),
                              kSpeechStartTimeout.count(), log_.quoted()));
    }
    sleep_or_throw(Seconds(0.05), stop);
  }
}

std::string SpeechServer::exit_message() const {
  return fmt::format("{} stopped. {} If a model's file is damaged, delete it and start again.{}", name(),
                     cause_, log_.quoted());
}

void SpeechServer::restart(const std::stop_token& stop) {
  quick_exits_ = uptime_.elapsed() < kMinUptime ? quick_exits_ + 1 : 0;
  if (quick_exits_ >= kMaxQuickExits)
    throw Error(
        fmt::format("{} has stopped {} times in a row; the lines above say why.", name(), quick_exits_));
  start();
  wait_until_ready(stop);
}

}  // namespace automata
