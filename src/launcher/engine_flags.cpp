#include "launcher/engine_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "launcher/download/catalog.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_spelt(std::string_view flag, Spellings spellings) {
  return std::ranges::count(spellings, flag.substr(0, flag.find('='))) > 0;
}

bool has_flag(const std::vector<std::string>& flags, Spellings spellings) {
  return std::ranges::any_of(flags, [&](const std::string& flag) { return is_spelt(flag, spellings); });
}

// Our flags, less those that the user gives.
struct DefaultFlags {
  const std::vector<std::string>& given;
  std::vector<std::string>& argv;

  void add(Spellings spellings, const std::string& value) const {
    if (!has_flag(given, spellings)) argv.insert(argv.end(), {std::string(*spellings.begin()), value});
  }
};

void add_llama_flags(const DefaultFlags& flags, const ModelFile& model, const ServerOptions& options,
                     const Machine& machine, const fs::path& prompts) {
  flags.add({"--alias", "-a"}, model.name);
  // Left alone, it keeps up to 8 GiB of old prompts, whatever the machine has.
  flags.add({"--cache-ram", "-cram"}, std::to_string(std::min<std::int64_t>(machine.memory >> 23, 8192)));
  // On a CPU it slows writing more and more as the context grows. A quantised cache needs it, though.
  if (machine.gpu_memory == 0 && !has_flag(flags.given, {"--cache-type-v", "-ctv"}))
    flags.add({"--flash-attn", "-fa"}, "off");
  flags.add({"--slot-save-path"}, prompts);
  // Their own window of 256K would take more memory than the catalog allows for.
  if (is_in_catalog(model.name))
    flags.add({"--ctx-size", "-c"}, std::to_string(32768 * std::max(options.parallel, 1)));
  if (options.parallel > 0) flags.add({"--parallel", "-np"}, std::to_string(options.parallel));
  if (options.thinking) flags.add({"--reasoning", "-rea"}, *options.thinking ? "on" : "off");
  if (!model.projector.empty() && !names_projector(flags.given) && !has_flag(flags.given, {"--no-mmproj"}))
    flags.add({"--mmproj"}, model.projector);
}

void add_mlx_flags(const DefaultFlags& flags, Engine engine, const ServerOptions& options) {
  flags.add({"--max-tokens"}, "16384");  // Left alone, they cut a reply at 512 or 2,048.
  if (engine == Engine::mlx_lm && options.thinking)
    flags.add({"--chat-template-args"}, dump({{"enable_thinking", *options.thinking}}));
  if (engine == Engine::mlx_vlm && options.thinking == true) flags.argv.emplace_back("--enable-thinking");
}

}  // namespace

void check_backend_args(const std::vector<std::string>& flags) {
  for (const std::string_view flag : {"--host", "--port"}) {
    if (!has_flag(flags, {flag})) continue;
    throw UsageError(fmt::format(
        "{} cannot be among the backend's own flags. Give it to `server` before --, or set `base_url`.",
        flag));
  }
}

bool names_projector(const std::vector<std::string>& flags) {
  return has_flag(flags, {"--mmproj", "-mm", "--mmproj-url", "-mmu"});
}

std::vector<std::string> flags_behind_router(const std::vector<std::string>& flags, const Role& role,
                                             Engine text_engine) {
  std::vector<std::string> kept;
  bool keeps = !role.for_images;  // Holds for a flag's values too.
  for (const std::string& word : flags) {
    if (names_projector({word})) {
      keeps = role.for_images;
    } else if (is_spelt(word, {"--alias", "-a", "--chat-template", "--chat-template-file", "--lora",
                               "--model-draft", "--spec-draft-model", "-md", "--no-mmproj"})) {
      keeps = !role.for_images;
    } else if (word.starts_with('-') && word.find_first_not_of("-.0123456789") != std::string::npos) {
      keeps = role.engine == text_engine;
    }
    if (keeps) kept.push_back(word);
  }
  return kept;
}

Environment environment_outside(const std::vector<fs::path>& writable) {
  Environment variables = current_environment();
  if (!variables.contains("PATH")) return variables;
  std::vector<std::string_view> directories = split(variables["PATH"], ':');
  std::erase_if(directories, [&](const fs::path& directory) {
    return !directory.is_absolute() || std::ranges::any_of(writable, [&](const fs::path& open) {
      return is_within(directory, open) || is_within(real_path(directory), open);
    });
  });
  variables["PATH"] = directories.empty() ? "/usr/bin:/bin" : fmt::format("{}", fmt::join(directories, ":"));
  return variables;
}

ServerCommand engine_command(const Supplies& supplies, const ServerOptions& options, const Machine& machine,
                             const ServerSlot& slot) {
  const ModelFile& model = supplies.model;
  const Engine engine = supplies.role.engine;
  ServerCommand command{{supplies.program, "--model", model.source, "--host", options.host, "--port",
                         std::to_string(options.port)},
                        environment_outside(options.writable_folders),
                        {.model = model.name,
                         .asked_for = supplies.role.model,
                         .thinking = options.thinking.value_or(false),
                         .name_to_send = model.name}};
  const DefaultFlags flags{options.backend_args, command.argv};
  if (engine == Engine::llama_cpp) {
    add_llama_flags(flags, model, options, machine, slot.prompts_directory());
  } else {
    add_mlx_flags(flags, engine, options);
    command.environment.emplace("PYTHONUNBUFFERED", "1");
    if (engine == Engine::mlx_vlm) command.environment.emplace("APC_ENABLED", "1");  // Its prompt cache.
    command.notes.mlx_model = model.source;
    // By its own name, mlx_lm would load the model anew, without the adapter.
    const bool adapted = engine == Engine::mlx_lm && has_flag(options.backend_args, {"--adapter-path"});
    command.notes.name_to_send = adapted ? "default_model" : model.source;
    if (model.to_download) command.notes.downloads[model.source] = model.bytes;
  }
  command.argv.insert(command.argv.end(), options.backend_args.begin(), options.backend_args.end());
  if (engine == Engine::llama_cpp) {
    // What a server has read fits only the same model, started in the same way.
    const auto written = fs::last_write_time(model.source).time_since_epoch();
    command.notes.saved_prompt =
        sha256(fmt::format("{} {}", fmt::join(command.argv, " "), written / std::chrono::seconds(1)));
  }
  return command;
}

}  // namespace automata
