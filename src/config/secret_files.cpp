#include "automata/settings.hpp"

namespace automata {

std::vector<std::string> default_secret_files() {
  return {".env", ".env.*", "!*.example", "!*.sample", "!*.template"};
}

}  // namespace automata
