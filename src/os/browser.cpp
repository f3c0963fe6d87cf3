#include "os/browser.hpp"

#include "os/process/process.hpp"

namespace automata {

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
