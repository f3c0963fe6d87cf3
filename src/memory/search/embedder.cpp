#include "memory/search/embedder.hpp"

#include <filesystem>

#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "launcher/model_connection.hpp"
#include "model/client/probe.hpp"
#include "model/client/server_errors.hpp"
#include "net/url.hpp"

namespace automata::memory {
namespace {

constexpr std::size_t kMaxEmbeddedBytes = 1000;  // Within 512 tokens, for all but unusual text.

std::string embeddings_url(const Settings& settings) {
  std::string url = settings.memory.embedding_url;
  if (url.empty()) url = settings.auto_start ? "http://127.0.0.1:8767/v1" : settings.base_url;
  if (url.ends_with("/embeddings")) return url;
  const bool has_path = std::ranges::count(url, '/') > 2;
  return url + (has_path ? "/embeddings" : "/v1/embeddings");
}

std::string family_of(const std::string& model) {
  const std::string name = ascii_lower(std::filesystem::path(model).filename().string());
  if (contains(name, "embeddinggemma")) return "gemma";
  if (contains(name, "nomic-embed")) return "nomic";
  return name.starts_with("e5-") || contains(name, "-e5-") ? "e5" : "plain";
}

// Empty unless there are `count` of them, of one size.
std::vector<Vector> vectors_in(const std::string& body, std::size_t count) {
  constexpr std::size_t kMaxDimensions = 16384;
  const Json reply = parse_json(body).value_or(Json());
  const Json& data = member(reply, "data");
  if (!data.is_array() || data.size() != count) return {};
  std::vector<Vector> vectors(count);
  for (std::size_t at = 0; at < count; ++at) {
    const Json& values = member(data[at], "embedding");
    const std::size_t index = member(data[at], "index").is_number() ? count_at(data[at], "index") : at;
    const bool fits = values.is_array() && !values.empty() && values.size() <= kMaxDimensions &&
                      values.size() == member(data[0], "embedding").size() &&
                      std::all_of(values.begin(), values.end(), std::mem_fn(&Json::is_number));
    if (!fits || index >= count || !vectors[index].empty()) return {};
    vectors[index] = quantize(values.get<std::vector<double>>());
  }
  return vectors;
}

}  // namespace

Embedder::Embedder(const Settings& settings, MemoryOptions options)
    : settings_(settings),
      options_(std::move(options)),
      url_(embeddings_url(settings)),
      origin_(parse_url(url_).value_or(Url())),
      family_(family_of(settings.memory.embedding_model)) {
  const Url chat = parse_url(settings.base_url).value_or(Url());
  shares_chat_server_ =
      chat == origin_ || (chat.is_loopback() && origin_.is_loopback() && chat.port == origin_.port);
}

std::string Embedder::as_query(std::string_view text) const {
  return prompt("memory.query." + family_, fmt::arg("text", utf8_head(text, kMaxEmbeddedBytes)));
}

std::string Embedder::as_passage(std::string_view text) const {
  return prompt("memory.passage." + family_, fmt::arg("text", utf8_head(text, kMaxEmbeddedBytes)));
}

std::vector<Vector> Embedder::embed(const std::vector<std::string>& texts, const std::stop_token& stop) {
  Json body = {{"input", texts}, {"encoding_format", "float"}};
  if (!settings_.memory.embedding_model.empty()) body["model"] = settings_.memory.embedding_model;
  const HttpResponse response = send(
      {.url = url_, .json = dump(body), .bearer = shares_chat_server_ ? endpoint_of(settings_).api_key : ""},
      stop);
  if (!response.ok()) {
    const std::string message =
        fmt::format("{} answers {} ({}). Check `memory.embedding_url` and `memory.embedding_model`.", url_,
                    response.status, utf8_head(error_message(response.body), 200));
    if (is_among(std::to_string(response.status), "400 413 422 500")) throw TextsRejected(message);
    throw Error(message);
  }
  std::vector<Vector> vectors = vectors_in(response.body, texts.size());
  if (vectors.empty())
    throw Error(fmt::format("{} gives no vector for each text. Check `memory.embedding_url`.", url_));
  return vectors;
}

HttpResponse Embedder::send(const HttpRequest& request, const std::stop_token& stop) {
  const bool is_ours = settings_.auto_start && options_.may_start &&
                       !settings_.memory.embedding_model.empty() && can_serve(origin_) &&
                       !shares_chat_server_;
  const bool is_new = is_ours && !hold_;
  if (is_new) hold_ = hold_embedding_server(settings_, origin_, options_.on_event, options_.approve, stop);
  for (const Stopwatch loading;; sleep_or_throw(Seconds(0.05), stop)) {
    const bool may_wait = is_new && hold_ && loading.elapsed() < 3 * options_.timeout;
    try {
      HttpRequest timed = request;
      // The limit is on the whole request, so that a slow trickle times out too.
      timed.idle_timeout = [this, sending = Stopwatch()] {
        if (sending.elapsed() < options_.timeout) return Seconds(0);
        throw EmbedderTimeout(
            fmt::format("The embedding server at {} took over {:g} s.", url_, options_.timeout.count()));
      };
      HttpResponse response = http_.send(timed, stop);
      if (response.status != 503 || !may_wait) return response;
    } catch (const NetworkError& error) {
      Fd held = std::move(hold_);  // If it has ended, the next request starts another.
      if (held) require_embedding_server(origin_);
      hold_ = std::move(held);
      if (may_wait) continue;
      throw Error(
          fmt::format("No embedding server answers at {} ({}). Start it, or correct `memory.embedding_url`.",
                      url_, error.what()));
    }
  }
}

}  // namespace automata::memory
