#pragma once

#include <string>

#include "automata/error.hpp"
#include "automata/json.hpp"

// A message here is a sentence about the server, such as "It exited with status 1." The caller names it.
namespace automata::mcp {

/// The server answered, and said no.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, int code, int http_status = 0)
      : Error(message), code_(code), http_status_(http_status) {}
  int code() const { return code_; }  ///< JSON-RPC's, or 0.
  int http_status() const { return http_status_; }

 private:
  int code_;
  int http_status_;
};

inline constexpr int kMethodNotFound = -32601;
inline constexpr int kHeaderMismatch = -32020;
inline constexpr int kUnsupportedVersion = -32022;

/// The connection is gone, and nobody knows what became of the request.
class Lost : public Error {
 public:
  using Error::Error;
};

/// The server has forgotten us, and so has not acted on the request.
class SessionExpired : public Error {
 public:
  SessionExpired() : Error("It has ended our session.") {}
};

class TimedOut : public Error {
 public:
  TimedOut() : Error("It did not answer in time.") {}
};

}  // namespace automata::mcp
