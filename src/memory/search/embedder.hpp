#pragma once

#include "memory/search/vector_index.hpp"
#include "net/http_client.hpp"
#include "net/url.hpp"
#include "os/fd.hpp"

namespace automata::memory {

/// The server answered, but rejected these texts.
struct TextsRejected : Error {
  using Error::Error;
};

struct EmbedderTimeout : Error {
  using Error::Error;
};

/// The client of `/v1/embeddings`.
class Embedder {
 public:
  /// The settings must name a model or a URL, and outlive this.
  Embedder(const Settings& settings, MemoryOptions options);

  // Some models need a prefix that gives a text's role. Only a text's start is embedded.
  std::string as_query(std::string_view text) const;
  std::string as_passage(std::string_view text) const;

  /// One for each text. Starts the server if the settings say so. Throws Error or Cancelled.
  std::vector<Vector> embed(const std::vector<std::string>& texts, const std::stop_token& stop);

 private:
  HttpResponse send(const HttpRequest& request, const std::stop_token& stop);

  const Settings& settings_;
  MemoryOptions options_;
  std::string url_;
  Url origin_;
  std::string family_;  ///< Of the model, as prompts/memory.txt has it.
  bool shares_chat_server_ = false;
  HttpClient http_;
  Fd hold_;
};

}  // namespace automata::memory
