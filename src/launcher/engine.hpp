#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "automata/server.hpp"
#include "automata/settings.hpp"
#include "config/code_trust.hpp"

// The programs that serve a model, and which of them a backend stands for.
namespace automata {

enum class Engine { llama_cpp, mlx_lm, mlx_vlm };

struct EngineNames {
  std::string_view program;
  std::string_view provision;  ///< What the provisioning script calls it, and its directory in the cache.
  std::string_view python_package;
};

EngineNames names_of(Engine engine);

/// One model to serve.
struct Role {
  Engine engine = Engine::llama_cpp;
  std::string model;  ///< Empty for the best that fits.
  bool for_images = false;
};

/// One, or for the router the text model's and then the vision model's. Throws UsageError.
std::vector<Role> roles_for(const ServerOptions& options, bool apple_silicon);

/// On PATH, or else where the provisioning script puts it. An engine runs outside the sandbox, so one in a
/// directory that commands can write is passed over.
std::optional<std::filesystem::path> find_engine(Engine engine,
                                                 const std::vector<std::filesystem::path>& writable);

/// That it is missing, or why the one on PATH will not do, as a clause.
std::string engine_absence(Engine engine);

/// How a person gets the engine.
std::string engine_remedy(Engine engine);

}  // namespace automata
