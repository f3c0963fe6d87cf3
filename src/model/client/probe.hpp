#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "automata/settings.hpp"
#include "model/client/dialect.hpp"
#include "net/http_client.hpp"

namespace automata {

struct Endpoint {
  std::string base_url;
  std::string api_key;
  std::string model;  ///< Empty for whatever the server has loaded.
};

/// Throws UsageError if `api_key_env` names a variable that is not set.
Endpoint endpoint_of(const Settings& settings);

/// What a server says of itself. An empty optional is something that it does not say.
struct ServerInfo {
  Dialect dialect = dialect::kOther;
  std::string model;  ///< The name to send.
  int window = 0;
  std::optional<bool> tools;
  std::optional<bool> vision;
  bool keeps_thinking = false;  ///< Its template has a switch that keeps the reasoning of earlier turns.
  std::string only_model;       ///< The one that answers, if the server pays no heed to a request's name.

  /// For the person.
  const std::string& shown_model() const { return only_model.empty() ? model : only_model; }
};

struct Probe {
  enum class State { absent, loading, ready };
  State state = State::absent;
  ServerInfo info;
  std::string trouble;  ///< Why it counts as absent.
};

/// Throws Error when something answers but refuses us.
Probe probe_server(HttpClient& http, const Endpoint& endpoint, const Listener& notify,
                   const std::stop_token& stop);

}  // namespace automata
