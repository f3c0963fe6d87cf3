#include "front/web/site.hpp"

#include <fmt/format.h>

#include "assistant/daemon_instance.hpp"
#include "base/digest.hpp"
#include "front/web/routes/site_routes.hpp"
#include "store/store.hpp"

namespace automata::web {

struct Site::State {
  State(Settings settings, SettingsRequest request, const SiteOptions& options)
      : is_daemon(options.is_daemon),
        profiles(std::move(settings), std::move(request), is_daemon),
        certificate(options.on_device ? std::make_unique<EdgeCertificate>(profiles.first(), options.host)
                                      : nullptr),
        rooms(profiles, is_daemon ? kMainConversation : random_id(8), options.tools, options.trace),
        edge(options.on_device ? open_edge_port(options.on_device) : nullptr),
        web({PortKind::web, options.host, options.port, tls(), options.on_device}, profiles.first(), token,
            std::bind_front(&State::web_routes, this)) {}

  // Before the ports go, so that those who wait for a turn are told.
  ~State() { rooms.close(); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  TlsSource tls() const {
    if (!certificate) return nullptr;
    return [this] { return certificate->current(); };
  }

  std::unique_ptr<Port> open_edge_port(const WebSocketAcceptor& on_device) const {
    const Settings& settings = profiles.first();
    try {
      return std::make_unique<Port>(
          Port::Options{PortKind::edge, settings.edge.host, settings.edge.port, tls(), on_device}, settings,
          token, [this](Guard& guard) { return common_routes(guard, PortKind::edge); });
    } catch (const Error& error) {
      throw Error(fmt::format("{} They are `port` and `host` under [edge] in agent.toml.", error.what()));
    }
  }

  Routes common_routes(Guard& guard, PortKind port) const {
    Routes all;
    add_page_routes(all, guard, port);
    add_info_routes(all, profiles, rooms,
                    {.daemon = is_daemon, .edge = certificate != nullptr, .chat = port == PortKind::web});
    add_device_routes(all, certificate.get());
    return all;
  }

  Routes web_routes(Guard& guard) {
    Routes all = common_routes(guard, PortKind::web);
    const SettingsOf settings_of = [this](const Call& call) { return settings_for(profiles, call); };
    add_conversation_routes(all, profiles, rooms);
    add_turn_routes(all, rooms);
    add_file_routes(all, profiles, rooms);
    add_memory_routes(all, settings_of);
    add_schedule_routes(all, settings_of);
    add_pairing_route(all, profiles.first(), certificate.get(), edge ? edge->number() : 0, token);
    return all;
  }

  const bool is_daemon;
  const std::string token = access_token();
  const Profiles profiles;
  const std::unique_ptr<EdgeCertificate> certificate;  ///< Null while edge devices are off, as is their port.
  Rooms rooms;
  const std::unique_ptr<Port> edge;
  Port web;
};

Site::Site(Settings settings, SettingsRequest request, const SiteOptions& options) {
  open_store();  // One that is damaged, or too new, is better named now than in the browser.
  state_ = std::make_unique<State>(std::move(settings), std::move(request), options);
}

Site::~Site() = default;

std::string Site::url() const { return "http://" + state_->web.authority(); }

std::string Site::edge_url() const { return state_->edge ? "ws://" + state_->edge->authority() + "/" : ""; }

std::string Site::link() const { return url() + "/?token=" + state_->token; }

std::string Site::one_time_link() { return url() + "/?token=" + state_->web.guard().issue_ticket(); }

std::stop_token Site::first_turn() const { return state_->rooms.first_turn(); }

ResidentLinks Site::resident_links() {
  Rooms& rooms = state_->rooms;
  return {.show =
              [&rooms](const event::Announcement& said) {
                Json notification = to_json(said);
                notification["type"] = "notification";
                rooms.tell_all(notification);
              },
          .record = [&rooms](
                        const event::Announcement& said,
                        const std::stop_token& stop) { rooms.find(rooms.usual_id())->announce(said, stop); }};
}

}  // namespace automata::web
