#include "launcher/engine.hpp"

#include <fmt/format.h>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/process/sandbox.hpp"

namespace automata {
namespace {

bool names_gguf(const std::string& model) {
  std::error_code ignored;
  if (fs::is_directory(model, ignored)) return false;
  return fs::is_regular_file(model, ignored) || contains(ascii_lower(model), "gguf") || contains(model, ":");
}

bool names_mlx_weights(const std::string& model) {
  std::error_code ignored;
  return fs::is_directory(model, ignored) || model.starts_with("mlx-community/");
}

// Where the model's form does not settle it, the machine does.
Role role_by_model(const std::string& model, bool for_images, bool apple_silicon) {
  if (names_gguf(model) || !(apple_silicon || names_mlx_weights(model)))
    return {Engine::llama_cpp, model, for_images};
  return {for_images ? Engine::mlx_vlm : Engine::mlx_lm, model, for_images};
}

}  // namespace

EngineNames names_of(Engine engine) {
  if (engine == Engine::mlx_lm) return {"mlx_lm.server", "mlx", "mlx-lm"};
  if (engine == Engine::mlx_vlm) return {"mlx_vlm.server", "mlx-vlm", "mlx-vlm"};
  return {"llama-server", "engine"};
}

std::vector<Role> roles_for(const ServerOptions& options, bool apple_silicon) {
  const std::string& backend = options.backend;
  if (backend == "router") {
    return {role_by_model(options.model, /*for_images=*/false, apple_silicon),
            role_by_model(options.vision_model, /*for_images=*/true, apple_silicon)};
  }
  const std::string& model = options.model.empty() ? options.vision_model : options.model;
  const bool for_images = backend == "mlx-vlm" || (!model.empty() && model == options.vision_model);
  if (backend == "llama-cpp") return {{Engine::llama_cpp, model, for_images}};
  if (backend != "mlx" && backend != "mlx-vlm") {
    throw UsageError(
        fmt::format("There is no backend \"{}\". Choose llama-cpp, mlx, mlx-vlm or router.", backend));
  }
  // mlx may be there only as a Mac's default, or from settings that --model overrides.
  if (names_gguf(model) && backend != "mlx") {
    throw UsageError(
        fmt::format("MLX cannot read {}. Name a directory or a repository of safetensors, or for GGUF the "
                    "backend llama-cpp.",
                    model));
  }
  return {role_by_model(model, for_images, /*apple_silicon=*/true)};
}

std::optional<fs::path> find_engine(Engine engine, const std::vector<fs::path>& writable) {
  const EngineNames names = names_of(engine);
  if (auto program = find_program_outside(names.program, writable)) return program;
  const fs::path provided = cache_directory() / names.provision / "bin" / names.program;
  return fs::exists(provided) ? std::optional(provided) : std::nullopt;
}

std::string engine_absence(Engine engine) {
  const std::string_view program = names_of(engine).program;
  if (const auto passed_over = find_program(program))
    return passed_over->string() + " is in a directory that the model's commands can write";
  return fmt::format("{} is not installed", program);
}

std::string engine_remedy(Engine engine) {
  if (engine == Engine::llama_cpp) {
    return "./run, or an installed `local-automata server`, gets a tuned build. By hand: `brew install "
           "llama.cpp`, or a release from github.com/ggml-org/llama.cpp on PATH.";
  }
  const std::string_view package = names_of(engine).python_package;
  if (kAppleSilicon)
    return fmt::format("./run, or an installed `local-automata server`, gets it. By hand: `pip install {}`.",
                       package);
  return fmt::format(
      "Install it with `pip install 'mlx[cpu]' {}`. MLX is made for Apple silicon; here the backend "
      "llama-cpp is much faster.",
      package);
}

}  // namespace automata
