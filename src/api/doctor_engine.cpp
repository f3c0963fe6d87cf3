#include <fmt/format.h>

#include "api/doctor_checks.hpp"
#include "automata/error.hpp"
#include "base/text.hpp"
#include "launcher/supplies.hpp"
#include "net/url.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace automata {
namespace {

// What the engine prints, or why it could not be run.
std::string engine_output(std::vector<std::string> argv, const std::stop_token& stop) {
  std::string output;
  try {
    output = capture(std::move(argv), {Seconds(60), stop}).output;
  } catch (const Error& error) {
    output = error.what();
  }
  if (stop.stop_requested()) throw Cancelled();
  return output;
}

}  // namespace

void check_engine(const Settings& settings, const Report& report, const std::stop_token& stop) {
  const std::optional<Url> url = parse_url(settings.base_url);
  if (!url || !url->is_loopback()) return;
  const auto engine = find_engine();
  if (!engine) {
    report({settings.auto_start ? Finding::Level::problem : Finding::Level::warning, "engine",
            "llama-server is not installed, so no server can be started.", engine_remedy()});
    return;
  }
  // It prints what it was built with only as it starts, so it is started on a model that is not there.
  const std::string start = engine_output(
      {*engine, "--verbose", "--host", "127.0.0.1", "--port", "0", "--model", "/dev/null"}, stop);
  const std::string devices = engine_output({*engine, "--list-devices"}, stop);
  const std::string_view listed =
      std::string_view(devices).substr(std::min(devices.find("Available devices"), devices.size()));
  const bool uses_gpu = contains(replace_all(listed, "(0 MiB", ""), " MiB,");
  const Machine machine = inspect_machine();
  const auto warn = [&](std::string_view fault) {
    report({Finding::Level::warning, "engine", fmt::format("{} {}", engine->string(), fault),
            "Remove it. " + engine_remedy()});
  };
  if (!contains(start, "system_info")) {
    warn("does not start: " + std::string(first_line(trim(start))));
  } else if (machine.gpu_memory > 0 && !uses_gpu) {
    warn("leaves the GPU unused.");
  } else if (!uses_gpu && machine.has_avx2 && !contains(start, "AVX2 = 1")) {
    warn("was built without AVX2, which this processor has, and so writes several times slower.");
  } else {
    report({Finding::Level::ok, "engine",
            fmt::format("{}, on the {}", engine->string(),
                        uses_gpu           ? "GPU"
                        : machine.has_avx2 ? "processor with AVX2"
                                           : "processor")});
  }
}

}  // namespace automata
