#pragma once

#include <chrono>
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "automata/settings.hpp"
#include "net/tls.hpp"
#include "os/clock.hpp"

namespace automata::web {

struct CertificateHosts {
  std::vector<std::string> needed;
  /// Named in a new certificate, but no reason for one, since every device would have to trust that again.
  std::vector<std::string> welcome;
};

/// The certificate in `file`, which is made anew unless it covers what is needed for another month.
TlsIdentity kept_certificate(const std::filesystem::path& file, const CertificateHosts& hosts,
                             std::chrono::system_clock::time_point now);

/// What the daemon shows over TLS: the user's certificate, or else ours. Any thread may use it.
class EdgeCertificate {
 public:
  /// `web_host` is where the web port listens. Throws Error.
  EdgeCertificate(const Settings& settings, const std::string& web_host);

  bool is_ours() const { return certificate_file_.empty(); }

  /// A daemon outlasts certificates and addresses, so they are looked at again after `stale_after`.
  TlsIdentity current(Seconds stale_after = Seconds(60));

 private:
  TlsIdentity obtain() const;

  const std::filesystem::path certificate_file_;
  const std::filesystem::path key_file_;
  const std::vector<std::string> hosts_;  // Those of the settings.
  std::mutex mutex_;
  TlsIdentity identity_;
  Stopwatch age_;
};

}  // namespace automata::web
