#include "net/address.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>

#include "base/text.hpp"

namespace automata {
namespace {

// An IPv4 address is held in its mapped form, ::ffff:a.b.c.d.
using IpAddress = std::array<unsigned char, 16>;

struct IpRange {
  const char* start;
  int bits;
};

constexpr auto kPrivateRanges = std::to_array<IpRange>({
    {"0.0.0.0", 8},         // Reaches this machine.
    {"10.0.0.0", 8},        // Private.
    {"100.64.0.0", 10},     // Carriers' NAT, and Tailscale.
    {"127.0.0.0", 8},       // Loopback.
    {"168.63.129.16", 32},  // Azure's services to a virtual machine.
    {"169.254.0.0", 16},    // Link-local, with the clouds' metadata.
    {"172.16.0.0", 12},     // Private.
    {"192.0.0.0", 24},      // Protocols' own.
    {"192.0.2.0", 24},      // Documentation.
    {"192.88.99.0", 24},    // 6to4 relays.
    {"192.168.0.0", 16},    // Private.
    {"198.18.0.0", 15},     // Benchmarks.
    {"198.51.100.0", 24},   // Documentation.
    {"203.0.113.0", 24},    // Documentation.
    {"224.0.0.0", 3},       // Multicast, reserved and broadcast.
    {"2001::", 23},         // Protocols' own, with Teredo.
    {"2001:db8::", 32},     // Documentation.
    {"3fff::", 20},         // Documentation.
});

std::optional<IpAddress> parse_address(const std::string& text) {
  IpAddress address{};
  const std::string as_ipv6 = contains(text, ":") ? text : "::ffff:" + text;
  if (inet_pton(AF_INET6, as_ipv6.c_str(), address.data()) != 1) return std::nullopt;
  return address;
}

bool is_in_range(const IpAddress& address, const IpRange& range) {
  const IpAddress start = parse_address(range.start).value();
  const int bits = range.bits + (contains(range.start, ":") ? 0 : 96);
  for (int bit = 0; bit < bits; ++bit) {
    if (((address[bit / 8] ^ start[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
  }
  return true;
}

IpAddress ipv4_within(const IpAddress& address, int offset) {
  IpAddress carried = parse_address("0.0.0.0").value();
  std::copy_n(address.begin() + offset, 4, carried.begin() + 12);
  return carried;
}

// NAT64 and 6to4 deliver to the IPv4 address inside.
IpAddress destination_of(const IpAddress& address) {
  if (is_in_range(address, {"64:ff9b::", 96})) return ipv4_within(address, 12);
  return is_in_range(address, {"2002::", 16}) ? ipv4_within(address, 2) : address;
}

bool entry_covers(const std::string& entry, const Url& url, const std::string& address) {
  const bool is_bare_ipv6 = contains(entry, ":") && parse_address(entry);
  const std::string authority = is_bare_ipv6 ? "[" + entry + "]" : entry;
  const std::optional<Url> listed = parse_url("http://" + authority);
  if (!listed) return false;
  const std::size_t last_mark = authority.find_last_of(":]");
  const bool has_port = last_mark != std::string::npos && authority[last_mark] == ':';
  if (has_port && listed->port != url.port) return false;
  const std::optional<IpAddress> numeric = parse_address(listed->host);
  return numeric ? numeric == parse_address(address) : listed->host == url.host;
}

// Ethernet and Wi-Fi come before tunnels and the bridges of containers and virtual machines.
int interface_rank(std::string_view interface, std::string_view address) {
  if (address.starts_with("169.254.")) return 2;
  const auto is_kind = [&](std::string_view prefix) { return interface.starts_with(prefix); };
  return std::ranges::any_of(std::array{"en", "eth", "wl", "bond", "br0"}, is_kind) ? 0 : 1;
}

}  // namespace

bool is_private_address(const std::string& address) {
  const std::optional<IpAddress> parsed = parse_address(address);
  if (!parsed) return true;
  const auto holds_it = [destination = destination_of(*parsed)](const IpRange& range) {
    return is_in_range(destination, range);
  };
  // All of IPv6's public addresses are in 2000::/3.
  const bool may_be_public = holds_it({"0.0.0.0", 0}) || holds_it({"2000::", 3});
  return !may_be_public || std::ranges::any_of(kPrivateRanges, holds_it);
}

bool is_listed_host(const std::vector<std::string>& hosts, const Url& url, const std::string& address) {
  return std::ranges::any_of(hosts,
                             [&](const std::string& entry) { return entry_covers(entry, url, address); });
}

std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  std::multimap<int, std::string> ranked;
  for (const ifaddrs* next = first; next != nullptr; next = next->ifa_next) {
    const bool is_live = (next->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (!is_live || next->ifa_addr == nullptr || next->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(next->ifa_addr)->sin_addr, text.data(),
              text.size());
    ranked.emplace(interface_rank(next->ifa_name, text.data()), text.data());
  }
  std::vector<std::string> addresses;
  addresses.reserve(ranked.size());
  for (const auto& entry : ranked) addresses.push_back(entry.second);
  return addresses;
}

std::string own_host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? ascii_lower(name.data()) : "";
}

}  // namespace automata
