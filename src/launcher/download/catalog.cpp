#include "launcher/download/catalog.hpp"

#include <algorithm>
#include <array>

namespace automata {
namespace {

// In GB, for the weights at 4 bits and a window of 32K. Without a GPU, more than 4B is too slow to work with.
struct CatalogModel {
  std::string_view gguf;
  std::string_view mlx;
  double gpu_memory;
  double main_memory;
};

constexpr double kNever = 1e9;
constexpr auto kCatalog = std::to_array<CatalogModel>({
    {"unsloth/Qwen3.6-27B-GGUF", "mlx-community/Qwen3.6-27B-4bit", 21, kNever},
    {"unsloth/Qwen3.5-9B-GGUF", "mlx-community/Qwen3.5-9B-4bit", 8, kNever},
    {"unsloth/Qwen3.5-4B-GGUF", "mlx-community/Qwen3.5-4B-4bit", 5, 7},
    {"unsloth/Qwen3.5-2B-GGUF", "mlx-community/Qwen3.5-2B-4bit", 3, 3.5},
    {"unsloth/Qwen3.5-0.8B-GGUF", "mlx-community/Qwen3.5-0.8B-4bit", 0, 0},
});

}  // namespace

std::vector<std::string_view> models_that_fit(const Machine& machine, Engine engine) {
  std::vector<std::string_view> fitting;
  for (const CatalogModel& model : kCatalog) {
    if (static_cast<double>(machine.gpu_memory) >= model.gpu_memory * 1e9 ||
        static_cast<double>(machine.memory) >= model.main_memory * 1e9) {
      fitting.push_back(engine == Engine::llama_cpp ? model.gguf : model.mlx);
    }
  }
  return fitting;
}

bool is_in_catalog(std::string_view repository) {
  return std::ranges::count(kCatalog, repository, &CatalogModel::gguf) > 0;
}

std::string_view gguf_twin_of(std::string_view mlx_repository) {
  const auto found = std::ranges::find(kCatalog, mlx_repository, &CatalogModel::mlx);
  return found == kCatalog.end() ? "" : found->gguf;
}

FallbackModel fallback_model(bool for_images) {
  if (for_images)
    return {"HuggingFaceTB/SmolVLM-256M-Instruct", "vision-model", "SmolVLM-256M-Instruct-Q8_0.gguf"};
  return {"HuggingFaceTB/SmolLM2-1.7B-Instruct", "fallback-model", "SmolLM2-1.7B-Instruct-Q4_0.gguf"};
}

}  // namespace automata
