#include "launcher/server_slot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "launcher/catalog.hpp"
#include "launcher/supplies.hpp"
#include "net/http_client.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/lifeline.hpp"
#include "os/machine.hpp"

namespace automata {
namespace {

std::vector<std::string> llama_arguments(const fs::path& engine, const ModelFile& model,
                                         const ServerOptions& options, const fs::path& prompts) {
  const Machine machine = inspect_machine();
  std::vector<std::string> argv = {
      engine, "--model", model.path, "--host", options.host, "--port", std::to_string(options.port)};
  const auto given = [&](std::initializer_list<std::string> spellings) {
    return std::ranges::find_first_of(options.backend_args, spellings) != options.backend_args.end();
  };
  const auto unless_given = [&](std::initializer_list<std::string> spellings, const std::string& value) {
    if (!given(spellings)) argv.insert(argv.end(), {*spellings.begin(), value});
  };
  unless_given({"--alias", "-a"}, model.name);
  // Left alone, it keeps up to 8 GiB of old prompts, whatever the machine has.
  unless_given({"--cache-ram", "-cram"}, std::to_string(std::min<std::int64_t>(machine.memory >> 23, 8192)));
  // On a processor it slows writing more and more as the context grows. A quantised cache needs it, though.
  if (machine.gpu_memory == 0 && !given({"--cache-type-v", "-ctv"}))
    unless_given({"--flash-attn", "-fa"}, "off");
  unless_given({"--slot-save-path"}, prompts);
  // Their own window of 256K would take more memory than the catalog allows for.
  if (is_in_catalog(model.name))
    unless_given({"--ctx-size", "-c"}, std::to_string(32768 * std::max(options.parallel, 1)));
  if (options.parallel > 0) unless_given({"--parallel", "-np"}, std::to_string(options.parallel));
  if (options.thinking) unless_given({"--reasoning", "-rea"}, *options.thinking ? "on" : "off");
  argv.insert(argv.end(), options.backend_args.begin(), options.backend_args.end());
  return argv;
}

Json read_notes(const fs::path& file) {
  return parse_json(read_file_head(file, 4096).value_or("")).value_or(Json());
}

}  // namespace

ServerSlot::ServerSlot(int port, bool shared)
    : stem_(data_folder() / "servers" / fmt::format("{}{}", port, shared ? "" : "-own")) {}

bool ServerSlot::was_used() const { return fs::exists(file(".lock")); }

Fd ServerSlot::join() const { return hold_lifeline(file(".users")); }

Fd ServerSlot::claim() const {
  private_folder(data_folder());
  private_folder(file("").parent_path());
  return try_lock(file(".lock"));
}

bool ServerSlot::thinks() const {
  return is_running() && member(read_notes(file(".json")), "thinking") == true;
}

std::string ServerSlot::saved_prompt_name() const {
  return text_at(read_notes(file(".json")), "saved_prompt");
}

std::optional<std::string> ServerSlot::model_other_than(const std::string& wanted) const {
  const Json notes = read_notes(file(".json"));
  std::string model = text_at(notes, "model");
  if (wanted.empty() || wanted == model || wanted == text_at(notes, "asked_for")) return std::nullopt;
  return model;
}

Fd ServerSlot::start(const ServerOptions& options, Fd claim, const std::stop_token& stop) const {
  for (const std::string& flag : options.backend_args) {
    // We would wait for ever at the wrong address.
    if (flag == "--port" || flag == "--host") {
      throw UsageError(fmt::format(
          "{0} cannot be among the backend's own flags. Give it to `server` before --, or set `base_url`.",
          flag));
    }
  }
  if (!port_is_free(options.host, options.port)) {
    throw Error(fmt::format("Port {} is in use by another program. Stop that, or choose another port.",
                            options.port));
  }
  const fs::path engine = get_engine(options, stop);
  const ModelFile model = get_model(options, stop);
  const fs::path prompts = private_folder(file(".prompts"));
  const std::vector<std::string> argv = llama_arguments(engine, model, options, prompts);
  // What a server has read fits only the same model, started in the same way.
  const auto model_time = fs::last_write_time(model.path).time_since_epoch();
  const std::string saved =
      sha256(fmt::format("{} {}", fmt::join(argv, " "), model_time / std::chrono::seconds(1)));
  for (const auto& entry : fs::directory_iterator(prompts)) {
    if (entry.path().filename() != saved) fs::remove(entry);
  }
  replace_file(file(".json"), dump({{"model", model.name},
                                    {"asked_for", options.model},
                                    {"thinking", options.thinking.value_or(false)},
                                    {"saved_prompt", saved}}));
  return start_on_lifeline(argv, file(".users"), file(".log"), std::move(claim));
}

void ServerSlot::wait_until_ready(const std::string& base_url, const Listener& notify,
                                  const std::stop_token& stop) const {
  HttpClient http;
  const auto answers = [&] {
    try {
      return http.send({.url = base_url + "/health", .patience = [] { return Seconds(5); }}, stop).status !=
             503;
    } catch (const NetworkError&) {
      return false;
    }
  };
  if (answers()) return;
  notify(event::Preparing{.model = text_at(read_notes(file(".json")), "model")});
  while (!answers()) {
    if (!is_running()) report_death();
    pause_for(Seconds(0.05), stop);
  }
}

void ServerSlot::report_death() const {
  const std::string log = last_lines(file(".log"), 12);
  const std::string lower = ascii_lower(log);
  const bool memory = contains(lower, "out of memory") || contains(lower, "failed to allocate") ||
                      contains(lower, "exit status 137");
  throw Error(fmt::format("The model server stopped. {}The end of {}:\n{}",
                          memory ? "It may have run out of memory: try a smaller model or --ctx-size. " : "",
                          file(".log").string(), log));
}

}  // namespace automata
