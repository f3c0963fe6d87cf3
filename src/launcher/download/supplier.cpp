#include "launcher/download/supplier.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "launcher/download/catalog.hpp"
#include "launcher/download/mlx_files.hpp"
#include "launcher/download/projector.hpp"
#include "launcher/download/provision.hpp"
#include "launcher/engine_flags.hpp"
#include "os/files.hpp"
#include "os/process/process.hpp"

namespace automata {
namespace {

// With its other parts, if it is split.
std::int64_t gguf_bytes(const fs::path& file) {
  const std::size_t mark = file.string().rfind("-00001-of-");
  if (mark == std::string::npos) return static_cast<std::int64_t>(fs::file_size(file));
  std::uintmax_t total = 0;
  for (const auto& entry : fs::directory_iterator(file.parent_path())) {
    if (entry.is_regular_file() && entry.path().string().starts_with(file.string().substr(0, mark + 2)))
      total += entry.file_size();
  }
  return static_cast<std::int64_t>(total);
}

ModelFile model_in_directory(const std::string& directory) {
  if (!mlx_directory(directory)) {
    throw UsageError(fmt::format(
        "{} lacks config.json or the .safetensors files. If it was downloaded, that may have failed: get it "
        "again.",
        directory));
  }
  return {.source = real_path(directory),
          .name = real_path(directory).filename(),
          .bytes = mlx_weight_bytes(directory)};
}

void refuse_mlx_weights(const std::string& repository) {
  if (!repository.starts_with("mlx-community/") || contains(ascii_lower(repository), "gguf")) return;
  const std::string_view twin = gguf_twin_of(repository);
  throw UsageError(
      fmt::format("{} is for MLX, and llama.cpp reads only GGUF. Name {}, or no model, to get one that fits "
                  "this machine.",
                  repository, twin.empty() ? "a GGUF file or repository" : twin));
}

}  // namespace

fs::path Supplier::engine() const {
  if (const auto found = find_engine(role_.engine, options_.writable_folders)) return *found;
  if (options_.provision_script.empty() || (role_.engine != Engine::llama_cpp && !kAppleSilicon))
    throw Error(fmt::format("{}. {}", engine_absence(role_.engine), engine_remedy(role_.engine)));
  const EngineNames names = names_of(role_.engine);
  const bool passed_over = find_program(names.program).has_value();
  tell(fmt::format("{}Getting {}.", passed_over ? engine_absence(role_.engine) + ". " : "", names.program));
  return provision(names.provision);
}

ModelFile Supplier::model(const Weigh& weigh) const {
  const std::string& wanted = role_.model;
  const bool is_mlx = role_.engine != Engine::llama_cpp;
  if (wanted.empty()) return own_choice(weigh);
  if (is_mlx && fs::is_directory(wanted)) return model_in_directory(wanted);
  if (fs::is_regular_file(wanted)) return in_file(wanted);
  const std::optional<HubModel> named = parse_hub_model(wanted);
  if (!named) {
    throw UsageError(fmt::format(
        "There is no model {} {}. Name {}, or a Hugging Face repository as owner/name.",
        is_mlx ? "folder" : "file", wanted, is_mlx ? "a directory of safetensors" : "a GGUF file"));
  }
  if (!is_mlx) refuse_mlx_weights(wanted);
  if (auto model = on_disk(*named)) return *std::move(model);
  try {
    return from_hub(*named, weigh);
  } catch (const HubRefused& refusal) {
    if (is_mlx) return {wanted, wanted};  // It may have a key that we have not, from `hf auth login`.
    throw Error(fmt::format("{} Check the name; a gated model needs HF_TOKEN.", refusal.what()));
  }
}

ModelFile Supplier::own_choice(const Weigh& weigh) const {
  const std::vector<std::string_view> fitting = models_that_fit(share_, role_.engine);
  const std::string best(fitting.front());
  const auto settle_for = [&](ModelFile model) {
    if (model.name != best) {
      tell(fmt::format("Using {}, which is here already. {} = \"{}\" would be stronger.", model.name,
                       role_.for_images ? "vision_model" : "model", best));
    }
    return model;
  };
  for (const std::string_view repository : fitting) {
    if (auto model = on_disk({std::string(repository)})) return settle_for(*std::move(model));
  }
  const bool is_mlx = role_.engine != Engine::llama_cpp;
  const FallbackModel fallback = fallback_model(role_.for_images);
  const fs::path converted = cache_directory() / "models" / fallback.file;
  if (!is_mlx && fs::exists(converted)) return settle_for(in_file(converted));
  try {
    return from_hub({best}, weigh);
  } catch (const HubRefused& refusal) {
    if (options_.provision_script.empty()) {
      throw Error(fmt::format("{} Name a {} as `{}`, or use ./run.", refusal.what(),
                              is_mlx ? "folder" : "GGUF file", role_.for_images ? "vision_model" : "model"));
    }
    const std::string weaker(fallback.repository);
    tell(fmt::format("{} Falling back on {}, a much weaker model{}.", refusal.what(),
                     fs::path(weaker).filename().string(), is_mlx ? "" : ", which is converted once"));
    return is_mlx ? ModelFile{weaker, weaker} : in_file(provision(fallback.provision));
  }
}

std::optional<ModelFile> Supplier::on_disk(const HubModel& model) const {
  if (role_.engine != Engine::llama_cpp) {
    const auto directory = mlx_directory(model.repository);
    if (!directory) return std::nullopt;
    return ModelFile{
        .source = model.repository, .name = model.repository, .bytes = mlx_weight_bytes(*directory)};
  }
  const auto file = downloaded_model(model);
  if (!file) return std::nullopt;
  ModelFile found{
      .source = *file, .name = model.repository, .bytes = gguf_bytes(*file), .repository = model.text()};
  if (!needs_projector()) return found;
  found.projector = projector_in(model.directory(), *file, Kinship::stranger).value_or("");
  return found.projector.empty() ? std::nullopt : std::optional(found);
}

ModelFile Supplier::from_hub(const HubModel& model, const Weigh& weigh) const {
  std::vector<HubFile> files = list_repository(model, stop_);
  if (role_.engine == Engine::llama_cpp) {
    files = files_to_fetch(model, files, needs_projector());
    weigh(total_size(files));
    download_files(model, files, options_.on_event, options_.approve, stop_);
    return on_disk(model).value();
  }
  std::erase_if(files, [](const HubFile& file) {
    return !file.path.ends_with(".safetensors") || contains(file.path, "/");
  });
  if (files.empty()) {
    throw UsageError(fmt::format(
        "{} holds no safetensors for MLX. If it holds GGUF, use the backend llama-cpp.", model.repository));
  }
  const std::int64_t bytes = total_size(files);
  weigh(bytes);
  confirm_download(model, bytes - mlx_downloaded_bytes(model.repository), options_.approve, stop_);
  return {.source = model.repository, .name = model.repository, .bytes = bytes, .to_download = true};
}

ModelFile Supplier::in_file(const fs::path& file) const {
  if (read_file_head(file, 4) != "GGUF") {
    throw UsageError(file.string() +
                     " is not a GGUF model. If it was downloaded, that may have failed: get it again.");
  }
  const fs::path path = fs::absolute(file);
  ModelFile model{.source = path, .name = file.stem(), .bytes = gguf_bytes(path)};
  // Unasked, it takes only one that is surely its own, since another's would keep it from starting.
  const Kinship least = role_.for_images ? Kinship::unnamed : Kinship::named;
  model.projector = projector_in(path.parent_path(), path, least).value_or("");
  if (model.projector.empty() && needs_projector()) {
    throw UsageError(fmt::format(
        "{} needs its projector to see images. Put that beside it as mmproj-{}, or name it with `-- --mmproj "
        "FILE`.",
        file.string(), file.filename().string()));
  }
  return model;
}

bool Supplier::needs_projector() const { return role_.for_images && !names_projector(options_.backend_args); }

fs::path Supplier::provision(std::string_view what) const {
  return run_provision(options_.provision_script, {std::string(what)}, options_.writable_folders, stop_);
}

void Supplier::tell(std::string text) const { options_.on_event(event::Notice{.text = std::move(text)}); }

}  // namespace automata
