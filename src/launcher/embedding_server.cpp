#include "launcher/embedding_server.hpp"

#include "launcher/engine_flags.hpp"
#include "launcher/post_mortem.hpp"
#include "net/hosts.hpp"
#include "os/clock.hpp"

namespace automata {
namespace {

ServerCommand embedding_command(const ServerOptions& options, const std::stop_token& stop) {
  const Supplies got = gather_supplies(options, inspect_machine(options.writable_folders), stop).front();
  // Most of these models must take a text in one batch. There is nothing to gain from keeping old prompts.
  return {{got.program, "--model", got.model.source, "--alias", got.model.name, "--host", options.host,
           "--port", std::to_string(options.port), "--embeddings", "--ctx-size", "4096", "--batch-size",
           "1024", "--ubatch-size", "1024", "--cache-ram", "0"},
          environment_outside(options.writable_folders),
          {.model = got.model.name, .asked_for = options.model, .name_to_send = got.model.name}};
}

}  // namespace

Fd hold_embedding_server(const Settings& settings, const Url& url, const Listener& notify,
                         const Approver& approve, const std::stop_token& stop) {
  constexpr Seconds kPatience{2};
  const ServerOptions options{.model = settings.memory.embedding_model,
                              .host = host_to_serve(url),
                              .port = url.port,
                              .provision_script = settings.provision_script,
                              .on_event = notify,
                              .approve = approve,
                              .writable_folders = directories_open_to_commands(settings)};
  const ServerSlot slot(url.port, /*shared=*/true);
  for (const Stopwatch waiting; waiting.elapsed() < kPatience; pause_for(Seconds(0.02), stop)) {
    if (Fd hold = slot.join()) return hold;
    if (Fd claim = slot.claim()) {
      if (!port_is_free(options.host, options.port)) return {};
      return slot.start(embedding_command(options, stop), std::move(claim));
    }
  }
  throw Error("Another local-automata is still starting or stopping the embedding server.");
}

void require_embedding_server(const Url& url) {
  const ServerSlot slot(url.port, /*shared=*/true);
  if (!slot.is_running()) throw Error(post_mortem(slot, "The embedding server has ended."));
}

}  // namespace automata
