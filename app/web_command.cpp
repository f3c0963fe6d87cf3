#include "web_command.hpp"

#include <fmt/format.h>

#include "assistant/daemon_instance.hpp"
#include "automata/agent.hpp"
#include "config/code_trust.hpp"
#include "front/edge/hub.hpp"
#include "front/terminal/front_end.hpp"
#include "front/terminal/output/display.hpp"
#include "front/terminal/output/output.hpp"
#include "front/terminal/questions.hpp"
#include "launcher/connection.hpp"
#include "net/hosts.hpp"
#include "os/browser.hpp"
#include "os/heap.hpp"
#include "os/tty.hpp"

namespace automata {
namespace {

// Only an agent with `debug` on sends such notices.
void print_debug(const Event& happened) {
  const auto* notice = std::get_if<event::Notice>(&happened);
  if (notice != nullptr && notice->level == event::Notice::Level::debug)
    terminal::write_aside({terminal::Line(notice->text)});
}

void announce_site(web::Site& site, const Settings& settings, const web::SiteOptions& options,
                   const Greeting& greeting) {
  terminal::print_line(greeting.hides_token
                           ? site.url() + "/ (`local-automata token` prints the token that it asks for)"
                           : site.link());
  if (options.on_device) terminal::print_line("Edge devices: " + site.edge_url());
  if (!is_loopback_only(options.host)) {
    terminal::print_warning(
        "Other machines can reach this server, and HTTP is not encrypted. Anyone who learns the token can "
        "run commands here.");
  }
  if (!greeting.no_browser) open_in_browser(site.one_time_link(), directories_open_to_commands(settings));
}

// Starts the model server, if that is ours to do, where the terminal can show it. The result keeps it alive.
std::optional<Connection> start_model(const Settings& settings, const std::stop_token& stop) {
  if (!settings.auto_start) return std::nullopt;
  const terminal::Words words(settings.language);
  terminal::Display display(settings, {.descriptor = kStderr});
  try {
    Connection connection = connect_to_model(
        settings, [&](const Event& happened) { display.show(happened); },
        terminal::plain_approver(display, words), stop);
    display.rest();
    return connection;
  } catch (const Error& error) {
    display.rest();
    if (!stop.stop_requested()) terminal::print_warning(error.what());
    return std::nullopt;
  }
}

// Has the server read the prompt while the person types their first message.
void warm_up_for(const web::Site& site, Settings settings, const std::stop_token& stop) {
  std::stop_source either;
  const std::stop_callback on_stop(stop, [&] { either.request_stop(); });
  const std::stop_callback on_turn(site.first_turn(), [&] { either.request_stop(); });
  settings.auto_start = false;
  try {
    Agent agent(std::move(settings));
    agent.connect(either.get_token());
    agent.warm_up(either.get_token());
  } catch (const Error&) {
    return;  // The page says what is wrong.
  }
}

void wait_until_stopped(const std::stop_token& stop) {
  while (rest_for(std::chrono::hours(24), stop)) {
  }
  if (is_terminal(kStderr)) terminal::write_aside({terminal::Line()});  // Past the echoed ^C.
}

void link_to_devices(ResidentLinks& links, edge::Hub& devices) {
  links.tools = devices.background_tools();
  links.show = [&devices, on_screens = std::move(links.show)](const event::Announcement& said) {
    on_screens(said);
    devices.announce(said);
  };
}

int run_daemon(const Settings& settings, const SettingsRequest& request, web::SiteOptions options,
               const Greeting& greeting, const std::stop_token& stop) {
  const DaemonInstance instance;
  note_empty_memory(settings);
  std::optional<edge::Hub> devices;
  if (settings.edge.enabled) {
    devices.emplace(settings, terminal::print_warning, print_debug);
    options.tools = devices->chat_tools();
    options.on_device = std::bind_front(&edge::Hub::accept, &*devices);
  }
  web::Site site(settings, request, options);
  instance.publish(site.url());
  ResidentLinks links = site.resident_links();
  links.log = [](const event::Notice& notice) {
    if (notice.level == event::Notice::Level::warning) return terminal::print_warning(notice.text);
    if (notice.level == event::Notice::Level::info) return terminal::print_line(notice.text);
    print_debug(notice);
  };
  links.trace = print_debug;
  if (devices) link_to_devices(links, *devices);
  announce_site(site, settings, options, greeting);
  const Resident resident(settings, std::move(links));
  wait_until_stopped(stop);
  if (devices) devices->close();  // While they can still be told.
  return 0;
}

}  // namespace

int serve_site(const Settings& settings, const SettingsRequest& request, web::SiteOptions options,
               const Greeting& greeting, const std::stop_token& stop) {
  keep_heap_small();
  options.trace = print_debug;
  if (options.is_daemon) return run_daemon(settings, request, options, greeting, stop);
  web::Site site(settings, request, options);
  announce_site(site, settings, options, greeting);
  const std::optional<Connection> model = start_model(settings, stop);
  if (is_terminal(kStdin)) warm_up_for(site, settings, stop);  // A script has no pause to use.
  wait_until_stopped(stop);
  return 0;
}

}  // namespace automata
