#pragma once

#include <string_view>
#include <vector>

#include "os/machine.hpp"

namespace automata {

/// What the provisioning script makes when the hub refuses our choice, under the cache's models/.
inline constexpr std::string_view kFallbackModelFile = "SmolLM2-1.7B-Instruct-Q4_0.gguf";

/// The repositories of our own choice that this machine can run, the best first. Never empty.
std::vector<std::string_view> models_that_fit(const Machine& machine);

bool is_in_catalog(std::string_view repository);

}  // namespace automata
