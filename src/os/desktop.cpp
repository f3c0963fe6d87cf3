#include "os/desktop.hpp"

#include <fmt/format.h>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "os/process/process.hpp"

namespace automata {

std::vector<std::string> notify_send_arguments(const DesktopNotification& note) {
  // The body is markup, in which notify-send also reads a backslash as C does.
  std::string body = replace_all(replace_all(note.text, "\\", "\\\\"), "&", "&amp;");
  body = replace_all(replace_all(body, "<", "&lt;"), ">", "&gt;");
  return {"--app-name=local-automata", note.is_urgent ? "--urgency=critical" : "--urgency=normal", "--",
          note.title, body};
}

std::vector<std::string> osascript_arguments(const DesktopNotification& note) {
  return {"-e",     "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)",
          "-e",     "end run",     "--", note.title,
          note.text};
}

void show_on_desktop(const DesktopNotification& note,
                     [[maybe_unused]] const std::vector<std::filesystem::path>& writable,
                     const std::stop_token& stop) {
#ifdef __APPLE__
  const std::optional<std::filesystem::path> program = "/usr/bin/osascript";
  Launch launch{.argv = osascript_arguments(note)};
#else
  const std::optional<std::filesystem::path> program = find_program_outside("notify-send", writable);
  Launch launch{.argv = notify_send_arguments(note), .environment = current_environment()};
  // A service often has no locale, and notify-send then refuses all but ASCII.
  (*launch.environment)["LC_ALL"] = "C.UTF-8";
#endif
  if (!program) throw UsageError("notify-send is missing. Install it: " + install_command("libnotify-bin"));
  launch.argv.insert(launch.argv.begin(), program->string());
  std::string said;
  const RunResult result = run_process(std::move(launch), {Seconds(20), stop}, [&](std::string_view piece) {
    if (said.empty()) said = escape_invalid_utf8(utf8_head(first_line(trim(piece)), 200));
    return true;
  });
  if (result.end == RunResult::End::cancelled) throw Cancelled();
  if (!result.succeeded()) {
    throw Error(fmt::format("{} failed ({}). Check that a desktop session is open.",
                            program->filename().string(), said.empty() ? "it did not say why" : said));
  }
}

bool open_in_browser(const std::string& url, const std::vector<std::filesystem::path>& writable) {
#ifdef __APPLE__
  const auto opener = find_program_outside("open", writable);
#else
  // Without a display, xdg-open would start a text browser.
  const std::string desktop = environment_variable("DISPLAY") + environment_variable("WAYLAND_DISPLAY") +
                              environment_variable("BROWSER");
  const auto opener = desktop.empty() ? std::nullopt : find_program_outside("xdg-open", writable);
#endif
  if (!opener) return false;
  Environment variables = current_environment();
  variables["PATH"] = path_outside(variables["PATH"], writable);  // xdg-open calls many programs by name.
  // The opener may become the browser itself, which must outlive us.
  Process({.argv = {"/bin/sh", "-c", R"("$0" "$1" &)", *opener, url}, .environment = variables}).release();
  return true;
}

}  // namespace automata
