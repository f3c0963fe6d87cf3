#pragma once

#include "front/web/edge_certificate.hpp"
#include "front/web/guard.hpp"
#include "front/web/port.hpp"
#include "front/web/rooms.hpp"
#include "front/web/router.hpp"

// The routes of docs/http-api.md. What they are given must outlive them.
namespace automata::web {

inline constexpr std::size_t kMostBodyBytes = std::size_t{64} << 20;

/// Whether it asks only for one of the page's own files, which need no token.
bool is_for_the_page(const IncomingRequest& request);

/// What `/api/info` says of one port.
struct SiteAbilities {
  bool daemon = false;
  bool edge = false;
  bool chat = true;
};

void add_page_routes(Routes& routes, Guard& guard, PortKind port);
void add_info_routes(Routes& routes, const Profiles& profiles, const Rooms& rooms,
                     const SiteAbilities& abilities);
void add_conversation_routes(Routes& routes, const Profiles& profiles, Rooms& rooms);
void add_turn_routes(Routes& routes, Rooms& rooms);
void add_file_routes(Routes& routes, const Profiles& profiles, Rooms& rooms);

// `certificate` is null while edge devices are off.
void add_device_routes(Routes& routes, EdgeCertificate* certificate);
void add_pairing_route(Routes& routes, const Settings& settings, EdgeCertificate* certificate, int edge_port,
                       const std::string& token);

/// The one that the route's `{id}` names. Refuses with 404.
ConversationInfo stored_conversation(const Call& call);

/// For the profile that the call's query names, or else the one that we started with.
Settings settings_for(const Profiles& profiles, const Call& call);

}  // namespace automata::web
