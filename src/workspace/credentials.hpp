#pragma once

#include <string_view>

// Heuristics for credentials. They are only ever used to withhold something.
namespace automata {

/// Whether the name of a variable or a file says that it holds a key, a token or a password.
bool is_secret_variable(std::string_view name);

/// Whether the text has a URL with a login, a private key, or a value under a name such as `token`.
bool holds_credential(std::string_view text);

/// Whether the text has a long run of mixed letters and digits, or a UUID, as generated keys do.
bool holds_random_word(std::string_view text);

/// Whether a program that the model controls may have this environment variable. It may if builds are
/// known to use it and its value shows no secret, or if its value cannot be one.
bool is_harmless_variable(std::string_view name, std::string_view value);

/// Programs need these to reach the network, even with a login in them.
bool is_proxy_variable(std::string_view name);

}  // namespace automata
