#pragma once

#include <filesystem>

namespace automata {

/// The script that gets engines and models, if it was installed with this program; else empty.
std::filesystem::path installed_provision_script();

}  // namespace automata
