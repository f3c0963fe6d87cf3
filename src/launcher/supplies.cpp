#include "launcher/supplies.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "launcher/catalog.hpp"
#include "launcher/hub.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace automata {
namespace {

void tell(const ServerOptions& options, std::string text) {
  options.on_event(event::Notice{.text = std::move(text)});
}

// The script shows its own progress, and may need the terminal for sudo.
fs::path provision(const ServerOptions& options, const std::string& what, const std::stop_token& stop) {
  std::string printed;
  const Launch launch{.argv = {options.provision_script, what}, .errors = 2, .keeps_terminal = true};
  const RunResult run = run_process(launch, {.stop = stop}, [&](std::string_view piece) {
    printed += piece;
    return true;
  });
  if (run.end == RunResult::End::cancelled || stop.stop_requested()) throw Cancelled();
  if (!run.succeeded())
    throw Error(fmt::format("Getting the {} failed; the lines above say why.", replace_all(what, "-", " ")));
  return trim(printed);
}

ModelFile model_in_file(const fs::path& file) {
  if (read_file_head(file, 4) != "GGUF") {
    throw UsageError(file.string() +
                     " is not a GGUF model. If it was downloaded, that may have failed: get it again.");
  }
  return {fs::absolute(file), file.stem()};
}

ModelFile best_model(const ServerOptions& options, const std::stop_token& stop) {
  const std::vector<std::string_view> fitting = models_that_fit(inspect_machine());
  const std::string best(fitting.front());
  const auto settle_for = [&](ModelFile file) {
    if (file.name != best)
      tell(options, fmt::format("Using {}, which is here already. model = \"{}\" would be stronger.",
                                file.name, best));
    return file;
  };
  for (const std::string_view repository : fitting) {
    if (const auto file = downloaded_model({std::string(repository)}))
      return settle_for({*file, std::string(repository)});
  }
  const fs::path fallback = cache_folder() / "models" / kFallbackModelFile;
  if (fs::exists(fallback)) return settle_for(model_in_file(fallback));
  try {
    return {download_model({best}, options.on_event, options.approve, stop), best};
  } catch (const HubRefused& refusal) {
    if (options.provision_script.empty())
      throw Error(fmt::format("{} Name a GGUF file as `model`, or use ./run.", refusal.what()));
    tell(
        options,
        fmt::format("{} Falling back on SmolLM2-1.7B-Instruct, a much weaker model, which is converted once.",
                    refusal.what()));
    return model_in_file(provision(options, "fallback-model", stop));
  }
}

}  // namespace

std::optional<fs::path> find_engine() {
  if (auto program = find_program("llama-server")) return program;
  const fs::path provided = cache_folder() / "engine/bin/llama-server";
  return fs::exists(provided) ? std::optional(provided) : std::nullopt;
}

std::string engine_remedy() {
  return "./run gets a tuned build. By hand: `brew install llama.cpp`, or a release from "
         "github.com/ggml-org/llama.cpp on PATH.";
}

fs::path get_engine(const ServerOptions& options, const std::stop_token& stop) {
  if (options.backend != "llama-cpp") {
    throw UsageError(fmt::format(
        "Only the backend llama-cpp can be started, not {}. Start that one yourself, and set `base_url`.",
        options.backend));
  }
  if (const auto engine = find_engine()) return *engine;
  if (options.provision_script.empty()) throw Error("llama-server is not installed. " + engine_remedy());
  tell(options, "Getting llama-server.");
  return provision(options, "engine", stop);
}

ModelFile get_model(const ServerOptions& options, const std::stop_token& stop) {
  if (options.model.empty()) return best_model(options, stop);
  if (fs::is_regular_file(options.model)) return model_in_file(options.model);
  const std::optional<HubModel> named = parse_hub_model(options.model);
  if (!named) {
    throw UsageError(fmt::format(
        "There is no model file {}. Name a GGUF file, or a Hugging Face repository as owner/name.",
        options.model));
  }
  if (const auto file = downloaded_model(*named)) return {*file, named->repository};
  try {
    return {download_model(*named, options.on_event, options.approve, stop), named->repository};
  } catch (const HubRefused& refusal) {
    throw Error(fmt::format("{} Check the name; a gated model needs HF_TOKEN.", refusal.what()));
  }
}

}  // namespace automata
