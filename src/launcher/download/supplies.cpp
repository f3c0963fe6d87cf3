#include "launcher/download/supplies.hpp"

#include <fmt/format.h>

#include "launcher/download/supplier.hpp"

namespace automata {
namespace {

void warn_of(const ServerOptions& options, std::string text) {
  options.on_event(event::Notice{event::Notice::Level::warning, std::move(text)});
}

void mention_unused(const ServerOptions& options, const std::vector<Role>& roles) {
  if (options.parallel > 1 && roles.front().engine != Engine::llama_cpp)
    warn_of(options, "`parallel` is for llama.cpp. With MLX, `server --instances N` starts several servers.");
  if (!options.vision_model.empty() && roles.back().model != options.vision_model)
    warn_of(options, "Beside a text model, the vision model is started only by the backend router.");
}

// llama.cpp can read what does not fit from the disk as it goes. MLX would bring the whole machine down.
void report_overweight(const ServerOptions& options, Engine engine, std::int64_t bytes, std::int64_t room) {
  const std::string fact = fmt::format(
      "The model is too big for this machine's memory: the weights take {:.1f} GB in all, of {:.1f} GB.",
      static_cast<double>(bytes) / 1e9, static_cast<double>(room) / 1e9);
  const std::string remedy = fmt::format("Choose a smaller model or quant{}.",
                                         options.instances > 1 ? ", or fewer --instances" : "");
  if (engine != Engine::llama_cpp) throw Error(fact + " " + remedy);
  warn_of(options, fact + " It will be very slow, if it loads. " + remedy);
}

}  // namespace

std::vector<Supplies> gather_supplies(const ServerOptions& options, const Machine& machine,
                                      const std::stop_token& stop) {
  const std::vector<Role> roles = roles_for(options, kAppleSilicon);
  mention_unused(options, roles);
  const std::int64_t servers = std::ssize(roles) * options.instances;
  const Machine share{.memory = machine.memory / servers, .gpu_memory = machine.gpu_memory / servers};

  std::vector<Supplies> supplies;
  supplies.reserve(roles.size());
  // Every engine comes first, so that a missing one shows before a long download.
  for (const Role& role : roles) supplies.push_back({role, Supplier(options, role, share, stop).engine()});

  const std::int64_t room = machine.memory + (kAppleSilicon ? 0 : machine.gpu_memory);
  std::int64_t taken = 0;
  bool warned = false;
  for (Supplies& one : supplies) {
    const auto weigh = [&](std::int64_t bytes) {
      const std::int64_t total = taken + bytes * options.instances;
      if (total > room && !std::exchange(warned, true))
        report_overweight(options, one.role.engine, total, room);
    };
    one.model = Supplier(options, one.role, share, stop).model(weigh);
    weigh(one.model.bytes);
    taken += one.model.bytes;
  }
  return supplies;
}

}  // namespace automata
