#include "automata/version.hpp"

std::string_view automata::version() { return AUTOMATA_VERSION; }
