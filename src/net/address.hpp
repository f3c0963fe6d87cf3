#pragma once

#include <string>
#include <vector>

#include "net/url.hpp"

// IP addresses: those that the model may fetch from, and our own.
namespace automata {

/// True of all but a numeric address of the public internet, and so of anything malformed too. An IPv6
/// address that carries an IPv4 one is judged by that.
bool is_private_address(const std::string& address);

/// Whether one of `hosts` is the URL's host, or the address that it resolved to. An entry with a port, such
/// as "nas.local:5000" or "[::1]:80", holds only for that port.
bool is_listed_host(const std::vector<std::string>& hosts, const Url& url, const std::string& address);

/// This machine's IPv4 addresses beyond loopback, the one that a device on the LAN most likely reaches
/// first. IPv6 ones are left out, since they change from day to day.
std::vector<std::string> own_addresses();

/// In lower case; empty if it is unknown.
std::string own_host_name();

}  // namespace automata
