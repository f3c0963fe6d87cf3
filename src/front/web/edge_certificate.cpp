#include "front/web/edge_certificate.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "front/web/guard.hpp"
#include "net/address.hpp"
#include "net/tls.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/open_directory.hpp"

namespace automata::web {
namespace {

bool fits_a_certificate(const std::string& host) {
  return !host.empty() && !host.starts_with('.') && !is_every_address(host) &&
         host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.:-_") == std::string::npos;
}

std::vector<std::string> hosts_in(const Settings& settings, const std::string& web_host) {
  std::vector<std::string> hosts = {settings.edge.host, name_in(host_in_url(web_host))};
  for (const std::string& name : settings.web.host_names) hosts.push_back(name_in(name));
  return hosts;
}

CertificateHosts with_this_machine(const std::vector<std::string>& configured) {
  CertificateHosts hosts{configured, own_addresses()};
  if (!hosts.welcome.empty() && std::ranges::any_of(configured, is_every_address))
    hosts.needed.push_back(hosts.welcome.front());
  const std::string name = own_host_name();
  hosts.welcome.insert(hosts.welcome.end(),
                       {"localhost", "127.0.0.1", "::1", name, name.substr(0, name.find('.')) + ".local"});
  return hosts;
}

std::optional<TlsIdentity> certificate_if_sound(const fs::path& file) {
  try {
    return TlsIdentity(file, file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

TlsIdentity kept_certificate(const fs::path& file, const CertificateHosts& hosts,
                             std::chrono::system_clock::time_point now) {
  using std::chrono::days;
  constexpr days kLife{820};     // Apple's systems refuse more than 825.
  constexpr days kBackdated{1};  // For a device whose clock is behind.
  constexpr days kMargin{30};
  std::set<std::string> named(hosts.needed.begin(), hosts.needed.end());
  const auto keep_fitting = [&] { std::erase_if(named, std::not_fn(fits_a_certificate)); };
  keep_fitting();
  const std::optional<TlsIdentity> kept = certificate_if_sound(file);
  if (kept && kept->is_valid_at(now) && kept->is_valid_at(now + kMargin) &&
      std::ranges::all_of(named, [&](const std::string& host) { return kept->covers(host); }))
    return *kept;
  named.insert(hosts.welcome.begin(), hosts.welcome.end());
  keep_fitting();
  OpenDirectory(private_directory(file.parent_path()))
      .write(file.filename(), make_certificate({named.begin(), named.end()}, now - kBackdated, now + kLife),
             S_IRUSR | S_IWUSR);
  return {file, file};
}

EdgeCertificate::EdgeCertificate(const Settings& settings, const std::string& web_host)
    : certificate_file_(settings.edge.tls_certificate),
      key_file_(settings.edge.tls_key),
      hosts_(hosts_in(settings, web_host)),
      identity_(obtain()) {}

TlsIdentity EdgeCertificate::obtain() const {
  if (is_ours() && key_file_.empty())
    return kept_certificate(data_directory() / "tls.pem", with_this_machine(hosts_),
                            std::chrono::system_clock::now());
  const std::string remedy =
      "\n`tls_certificate` and `tls_key` under [edge] name the files. With neither, a certificate is made "
      "for you.";
  if (is_ours()) throw UsageError("There is a key, but no certificate." + remedy);
  try {
    return {certificate_file_, key_file_.empty() ? certificate_file_ : key_file_};
  } catch (const Error& error) {
    throw UsageError(error.what() + remedy);
  }
}

TlsIdentity EdgeCertificate::current(Seconds stale_after) {
  const std::scoped_lock lock(mutex_);
  if (age_.elapsed() < stale_after) return identity_;
  age_ = {};
  try {
    identity_ = obtain();
  } catch (const std::exception&) {
    return identity_;  // A renewal may be halfway through the files.
  }
  return identity_;
}

}  // namespace automata::web
