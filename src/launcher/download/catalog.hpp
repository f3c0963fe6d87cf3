#pragma once

#include <string_view>
#include <vector>

#include "launcher/engine.hpp"
#include "os/machine.hpp"

namespace automata {

/// The repositories of our own choice that this machine can run, the best first. Never empty.
/// All of them take images too.
std::vector<std::string_view> models_that_fit(const Machine& machine, Engine engine = Engine::llama_cpp);

bool is_in_catalog(std::string_view repository);

/// The same model for llama.cpp; empty if it is not one of ours.
std::string_view gguf_twin_of(std::string_view mlx_repository);

/// A much weaker model, for when the hub refuses our choice.
struct FallbackModel {
  std::string_view repository;  ///< Of the original weights, which MLX reads as they are.
  std::string_view provision;   ///< Has the provisioning script convert them,
  std::string_view file;        ///< into this, under the cache's models/.
};

FallbackModel fallback_model(bool for_images);

}  // namespace automata
