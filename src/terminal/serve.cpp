#include "automata/error.hpp"
#include "terminal/display.hpp"
#include "terminal/exit_status.hpp"
#include "terminal/front_end.hpp"
#include "terminal/output.hpp"
#include "terminal/questions.hpp"

namespace automata::terminal {

int serve(const Settings& settings, ServerOptions options, const std::stop_token& stop) {
  const Words words(settings.language);
  Display display(settings, {.descriptor = kStderr});
  options.on_event = [&](const Event& happened) {
    if (std::holds_alternative<event::Notice>(happened)) display.rest();  // Such as after a restart.
    display.show(happened);
  };
  if (!options.approve) options.approve = plain_approver(display, words);
  try {
    const ModelServer server(options, stop);
    display.rest();
    for (const std::string& url : server.urls()) write_lines(kStdout, {Line(url)});
    display.print({Line(words(phrase::kServing), kDim)});
    server.wait(stop);
  } catch (const Cancelled&) {
    display.rest();
  }
  if (display.is_live()) display.print({Line()});  // Past the echoed ^C.
  return kExitInterrupted;
}

}  // namespace automata::terminal
