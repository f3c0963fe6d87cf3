#include "automata/settings.hpp"

namespace automata {

std::vector<std::string> default_secret_files() {
  return {".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".dev.vars",
          // Logins
          ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", "credentials.json", "secrets.json",
          "secrets.toml", "secrets.yaml", "secrets.yml",
          // Private keys
          "*.pem", "*.key", "id_rsa", "id_ecdsa", "id_ed25519",
          // Samples
          "!*[._-]example", "!*[._-]sample", "!*[._-]template", "!*.dist", "!*.example.*", "!*.sample.*",
          "!example.env", "!sample.env", "!template.env"};
}

}  // namespace automata
