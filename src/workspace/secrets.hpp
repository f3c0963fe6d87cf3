#pragma once

#include <string_view>

// Signs that something is a credential. They only ever keep a thing back.
namespace automata {

/// Whether the name of a variable or a file says that it holds a key, a token or a password.
bool is_secret_variable(std::string_view name);

/// Whether the text has a URL with a login, a private key, or a value under a name such as `token`.
bool holds_credential(std::string_view text);

/// Whether the text has a long run of mixed letters and digits, or a UUID, as generated keys do.
bool holds_random_word(std::string_view text);

}  // namespace automata
