#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "model/client/probe.hpp"

// MLX's servers download a repository themselves, into Hugging Face's own cache. We only look.
namespace automata {

/// The directory itself, or a repository's copy in that cache. Empty unless the whole model is there.
std::optional<std::filesystem::path> mlx_directory(const std::string& model);

std::int64_t mlx_weight_bytes(const std::filesystem::path& directory);

/// How much of the repository has arrived in that cache.
std::int64_t mlx_downloaded_bytes(const std::string& repository);

/// Fills in, from the model's files, what these servers do not say of themselves.
void describe_mlx_model(const std::string& model, ServerInfo& info);

}  // namespace automata
