#include "launcher/shared_server.hpp"

#include <fmt/format.h>

#include "launcher/engine_flags.hpp"
#include "launcher/post_mortem.hpp"
#include "os/files.hpp"
#include "os/process/sandbox.hpp"

namespace automata {
namespace {

fs::path find_router_program(const fs::path& named, const ServerOptions& options) {
  if (!named.empty()) return named;
  if (const auto found = find_program_outside("local-automata", options.writable_folders)) return *found;
  throw Error(
      "The router runs in the program local-automata, which is not on PATH. Name it as Settings::program, or "
      "start a ModelServer.");
}

// All is settled and fetched by now, with the person's yes, so the router is only told what to start.
ServerCommand router_command(const fs::path& program, const std::vector<Supplies>& supplies,
                             const ServerOptions& options) {
  const auto name_of = [](const ModelFile& model) {
    return model.repository.empty() ? model.source : model.repository;
  };
  ServerCommand command{
      {program, "server", "--no-settings", "--yes", "--backend=router", "--host=" + options.host,
       fmt::format("--port={}", options.port), "--model=" + name_of(supplies.front().model),
       "--vision-model=" + name_of(supplies.back().model)},
      environment_outside(options.writable_folders),
      {.model = supplies.front().model.name, .asked_for = options.model}};
  if (options.parallel > 0) command.argv.push_back(fmt::format("--parallel={}", options.parallel));
  command.argv.emplace_back("--");
  command.argv.insert(command.argv.end(), options.backend_args.begin(), options.backend_args.end());
  for (const Supplies& one : supplies) {
    if (one.model.to_download) command.notes.downloads[one.model.source] = one.model.bytes;
  }
  return command;
}

}  // namespace

Fd start_shared_server(const ServerSlot& slot, Fd claim, const ServerOptions& options,
                       const fs::path& program, const std::stop_token& stop) {
  const bool routes = options.backend == "router";
  check_backend_args(options.backend_args);
  require_free_port(options.host, options.port);
  const fs::path router = routes ? find_router_program(program, options) : "";
  if (slot.has_crashed()) {
    options.on_event(
        event::Notice{event::Notice::Level::warning,
                      post_mortem(slot, "The last model server crashed, so a new one is started.")});
  }
  const Machine machine = inspect_machine(options.writable_folders);
  const std::vector<Supplies> supplies = gather_supplies(options, machine, stop);
  return slot.start(routes ? router_command(router, supplies, options)
                           : engine_command(supplies.front(), options, machine, slot),
                    std::move(claim));
}

}  // namespace automata
