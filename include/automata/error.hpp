#pragma once

#include <stdexcept>

namespace automata {

/// Something could not be done. The message, in plain words, names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The settings or the arguments are wrong, so trying again unchanged will not help.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// What was named is not there, or no longer.
class NotFound : public UsageError {
 public:
  using UsageError::UsageError;
};

/// A path leads outside the working directory, or to a protected file.
class AccessDenied : public UsageError {
 public:
  using UsageError::UsageError;
};

/// Not possible in the present state, such as during a turn. Nothing was done.
class Conflict : public UsageError {
 public:
  using UsageError::UsageError;
};

/// Too much is waiting or running. The same may succeed later.
class Busy : public UsageError {
 public:
  using UsageError::UsageError;
};

/// Another agent, in this process or another, has the conversation open.
class OpenElsewhere : public Error {
 public:
  using Error::Error;
};

/// The caller's std::stop_token was triggered.
class Cancelled : public Error {
 public:
  Cancelled() : Error("Interrupted.") {}
};

}  // namespace automata
