#include <algorithm>
#include <array>
#include <memory>

#include "automata/error.hpp"
#include "base/json.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/files.hpp"
#include "tools/shell/shell.hpp"
#include "tools/shell/shell_words.hpp"
#include "tools/tools.hpp"

namespace automata {
namespace {

constexpr int kDefaultTimeout = 120;
constexpr int kLongestTimeout = 6 * 3600;

class CommandRunner {
 public:
  explicit CommandRunner(ToolKit kit) : kit_(std::move(kit)) {}

  ToolResult run(const Json& arguments, const ToolContext& context) {
    constexpr std::size_t kLongestCommand = 100'000;  // Under the kernel's limit for one argument.
    const std::string command = text_at(arguments, "command");
    if (command.size() > kLongestCommand || command.find('\0') != std::string::npos)
      throw Error(prompt("command.too_long"));
    const std::string install = find_install(command);
    if (!install.empty() && !kit_.settings.allow_install)
      throw Error(prompt("command.install", fmt::arg("what", install)));
    const SandboxMode mode = sandbox_for(command, context.stop);
    const LockedForUndo locked(kit_.unsaved, mode, context.stop);
    const int asked = count_at(arguments, "timeout");
    const int timeout = asked == 0 ? kDefaultTimeout : std::min(asked, kLongestTimeout);

    CommandOutput output(context);
    if (needs_python_environment(install, command))
      execute(mode, locked, "python3 -m venv --system-site-packages .venv", kDefaultTimeout, output, context);
    const RunResult run = execute(mode, locked, command, timeout, output, context);

    ToolResult result{output.for_model(command, kit_.workspace.secrets()), run.succeeded(),
                      summary_of(run, timeout)};
    if (run.end == RunResult::End::exited) result.details["status"] = run.status;
    if (run.end == RunResult::End::timed_out)
      result.details["timed_out"] = output.silence() < Seconds(timeout) / 2 ? "busy" : "silent";
    if (mode == SandboxMode::off || commands_have_network(kit_.settings) ||
        !kit_.settings.sandbox_writable.empty())
      result.details["reaches_outside"] = true;
    if (mode != SandboxMode::off && is_offline(result.text)) result.details["offline"] = true;
    if (locked.explain(command, result, context.stop)) return result;
    if (result.ok) {
      const std::string hint = hint_on_what_is_closed(sandbox_, command, result.text, /*failed=*/false);
      if (result.text.empty()) {
        result.text = prompt("command.silent");
        result.details["silent"] = true;
      }
      if (!hint.empty()) result.text += "\n" + hint;
      return result;
    }
    const std::string hint = hint_for(command, result.text, run.status, mode);
    result.text = trim(fmt::format("{}\n{}\n{}", result.text, ending_of(run, timeout), hint));
    return result;
  }

 private:
  SandboxMode sandbox_for(const std::string& command, const std::stop_token& stop) {
    if (!choice_) {
      choice_ = choose_sandbox(kit_.settings.sandbox, kit_.workspace.writable_directories());
      if (const std::string limits = sandbox_limits(choice_->mode.value_or(SandboxMode::off));
          !limits.empty()) {
        kit_.notify(event::Notice{.text = limits + (choice_->obstacle.empty()
                                                        ? ""
                                                        : " It is used because " + choice_->obstacle + ".")});
      }
    }
    if (choice_->mode) return *choice_->mode;
    if (kit_.approve && kit_.approve({Question::Kind::unsandboxed, command, {choice_->obstacle}}, stop))
      return SandboxMode::off;
    throw Error(prompt("command.no_sandbox", fmt::arg("cause", choice_->obstacle)));
  }

  // The system's own Python cannot be written, so a bare `pip install` gets an environment to install into.
  bool needs_python_environment(const std::string& install, const std::string& command) const {
    const fs::path& root = kit_.workspace.root();
    const auto names_one = [&](std::string_view sign) { return contains(command, sign); };
    return (install == "pip install" || (install == "uv install" && contains(command, "pip"))) &&
           std::ranges::none_of(std::array{"venv", "virtualenv ", "activate", "bin/p"}, names_one) &&
           !fs::exists(root / ".venv") && !fs::exists(root / "venv");
  }

  RunResult execute(SandboxMode mode, const LockedForUndo& locked, const std::string& command, int timeout,
                    CommandOutput& output, const ToolContext& context) {
    if (!temporary_) temporary_.emplace();
    sandbox_ = mode == SandboxMode::off
                   ? CommandSandbox{.environment = command_environment(kit_.settings, kit_.workspace)}
                   : command_sandbox(kit_.settings, kit_.workspace, temporary_->path());
    locked.add_to(sandbox_.policy);
    const OpenDirectory directory(kit_.workspace.root());
    const Launch launch{.argv = {find_program("bash").value_or("/bin/sh"), "-c", command},
                        .environment = sandbox_.environment,
                        .directory = directory.descriptor()};
    return run_sandboxed(mode, sandbox_.policy, launch, {Seconds(timeout), context.stop},
                         [&](std::string_view piece) { return output.add(piece); });
  }

  static std::string summary_of(const RunResult& run, int timeout) {
    using End = RunResult::End;
    if (run.end == End::timed_out) return fmt::format("timed out after {} s", timeout);
    if (run.end == End::exited) return fmt::format("exit {}", run.status);
    return run.end == End::cancelled ? "interrupted" : "too much output";
  }

  static std::string ending_of(const RunResult& run, int timeout) {
    using End = RunResult::End;
    if (run.end == End::timed_out) return prompt("command.timed_out", fmt::arg("seconds", timeout));
    if (run.end == End::exited) return prompt("command.failed", fmt::arg("status", run.status));
    return prompt(run.end == End::cancelled ? "gate.interrupted" : "command.flooded");
  }

  // One that an error calls "workspace/data.csv", as the user does.
  std::string misnamed_shared_file(const std::string& output) const {
    const std::string directory = kit_.settings.workdir.filename().string() + "/";
    if (!contains(output, directory)) return "";
    for (const std::string& name : kit_.workspace.shared_names()) {
      if (contains(output, directory + name) &&
          !contains(output, kit_.settings.workdir.string() + "/" + name))
        return name;
    }
    return "";
  }

  std::string hint_for(const std::string& command, const std::string& output, int status,
                       SandboxMode mode) const {
    if (without_cjk_spaces(command) != command || compose(command) != decompose(command)) {
      const std::string loose = without_cjk_spaces(compose(command));
      for (const std::string& path : kit_.workspace.list_files(500)) {
        if (!contains(command, path) && contains(loose, without_cjk_spaces(compose(path)))) {
          return prompt("command.respell", fmt::arg("path", path));
        }
      }
    }
    if (const std::string shared = misnamed_shared_file(output); !shared.empty())
      return prompt("command.respell", fmt::arg("path", shared));
    if (mode == SandboxMode::off) return "";
    if (std::string hint = hint_on_what_is_closed(sandbox_, command, output, /*failed=*/true); !hint.empty())
      return hint;
    constexpr int kNotExecutable = 126;
    const bool write_refused =
        mode == SandboxMode::bubblewrap
            ? contains(output, "Read-only file system") || contains(output, "Device or resource busy")
            : status != kNotExecutable &&
                  contains(output,
                           mode == SandboxMode::landlock ? "Permission denied" : "Operation not permitted");
    if (write_refused) return prompt("command.read_only");
    return is_offline(output) ? prompt("command.offline") : "";
  }

  bool is_offline(const std::string& output) const {
    const auto says = [&](std::string_view sign) { return contains(output, sign); };
    return !commands_have_network(kit_.settings) &&
           std::ranges::any_of(
               std::array{"resolve host", "name resolution", "Network is unreachable", "EAI_AGAIN",
                          "ENOTFOUND", "UnknownHostException", "dial tcp: lookup"},
               says);
  }

  ToolKit kit_;
  std::optional<SandboxChoice> choice_;
  std::optional<TemporaryDirectory> temporary_;
  CommandSandbox sandbox_;  // That of the last command.
};

}  // namespace

Tool run_command_tool(const ToolKit& kit) {
  return {.name = "run_command",
          .description = prompt("tool.run_command"),
          .parameters = flat_schema({{"command", "string"}, {"timeout?", "integer"}}),
          .effect = Tool::Effect::writes_any,
          .run = std::bind_front(&CommandRunner::run, std::make_shared<CommandRunner>(kit)),
          .spares_unsaved_files = true,
          .kind = Tool::Kind::execute,
          .taint = commands_have_network(kit.settings) ? Taint::web : Taint::documents};
}

}  // namespace automata
