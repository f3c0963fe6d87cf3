#pragma once

#include <string>
#include <string_view>

#include "model/model.hpp"

namespace automata {

/// The server is loading or busy, or the stream broke: the same request may work in a moment.
struct PassingFailure : Error {
  explicit PassingFailure(const std::string& message, bool is_loading = false, std::string tool = "")
      : Error(message), loading(is_loading), unfinished_call(std::move(tool)) {}
  bool loading;
  std::string unfinished_call;  ///< The tool whose call was being written.
};

/// The server's own parser could not read what the model wrote.
struct OutputRejected : Error {
  using Error::Error;
};

/// The server counts `max_tokens` against its window, and the prompt alone might fit.
struct ReplyLimitTooHigh : ContextOverflow {
  using ContextOverflow::ContextOverflow;
};

/// The server does not know a field that we send only to switch thinking.
struct ThinkingFieldRefused : Error {
  using Error::Error;
};

/// The server wants a key, or another one.
struct KeyRefused : Error {
  using Error::Error;
};

/// The words in an error's body, whichever server's form it has.
std::string error_message(std::string_view body);

/// Throws the exception that fits an error's body. `status` is 200 for one that came inside a stream.
[[noreturn]] void throw_server_error(int status, std::string_view body);

}  // namespace automata
