#include "launcher/download/mlx_files.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

constexpr std::size_t kMaxDescriptionBytes = std::size_t{16} << 20;

fs::path cached_repository(const std::string& repository) {
  fs::path cache = environment_variable("HF_HUB_CACHE");
  if (const fs::path home = environment_variable("HF_HOME"); cache.empty())
    cache = (home.empty() ? cache_directory().parent_path() / "huggingface" : home) / "hub";
  return cache / ("models--" + replace_all(repository, "/", "--"));
}

std::int64_t bytes_of_files(const fs::path& directory, std::string_view ending) {
  std::int64_t total = 0;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(directory, missing)) {
    const std::uintmax_t size = entry.file_size(missing);
    if (!missing && entry.path().string().ends_with(ending)) total += static_cast<std::int64_t>(size);
  }
  return total;
}

Json json_in(const fs::path& file) {
  return parse_json(read_file_head(file, kMaxDescriptionBytes).value_or("")).value_or(Json());
}

std::string chat_template_in(const fs::path& directory) {
  return read_file_head(directory / "chat_template.jinja", kMaxDescriptionBytes).value_or("") +
         text_at(json_in(directory / "chat_template.json"), "chat_template") +
         text_at(json_in(directory / "tokenizer_config.json"), "chat_template");
}

}  // namespace

std::optional<fs::path> mlx_directory(const std::string& model) {
  std::error_code missing;
  fs::path directory = model;
  if (!fs::is_directory(directory, missing)) {
    const fs::path cached = cached_repository(model);
    if (bytes_of_files(cached / "blobs", ".incomplete") > 0) return std::nullopt;
    directory = cached / "snapshots" / trim(read_file_head(cached / "refs/main", 64).value_or(""));
  }
  if (!fs::exists(directory / "config.json", missing) || mlx_weight_bytes(directory) == 0)
    return std::nullopt;
  return directory;
}

std::int64_t mlx_weight_bytes(const fs::path& directory) { return bytes_of_files(directory, ".safetensors"); }

std::int64_t mlx_downloaded_bytes(const std::string& repository) {
  return bytes_of_files(cached_repository(repository) / "blobs", "");
}

void describe_mlx_model(const std::string& model, ServerInfo& info) {
  const std::optional<fs::path> directory = mlx_directory(model);
  if (!directory) return;
  const Json config = json_in(*directory / "config.json");
  if (info.window == 0) {
    info.window = std::max(count_at(config, "max_position_embeddings"),
                           count_at(member(config, "text_config"), "max_position_embeddings"));
  }
  // A template that never mentions the tools drops them without a word.
  if (const std::string text = chat_template_in(*directory); !text.empty() && !info.tools)
    info.tools = contains(text, "tools");
}

}  // namespace automata
