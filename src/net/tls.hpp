#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ssl_ctx_st;

namespace automata {

/// A certificate with its key, ready to serve TLS 1.2 and 1.3. Any thread may use it, and copies are cheap.
class TlsIdentity {
 public:
  /// Both in PEM, and they may be one file. Throws Error, which names the file and what is wrong with it.
  TlsIdentity(const std::filesystem::path& certificate_file, const std::filesystem::path& key_file);

  /// Whether a browser would take it for that name or address.
  bool covers(const std::string& host) const;
  bool is_valid_at(std::chrono::system_clock::time_point time) const;

  /// In DER.
  const std::string& certificate() const { return certificate_; }
  /// The last of its chain, in DER; empty if it has none.
  const std::string& issuer() const { return issuer_; }

  ssl_ctx_st* context() const { return context_.get(); }

 private:
  std::shared_ptr<ssl_ctx_st> context_;
  std::string certificate_;
  std::string issuer_;
};

/// Asked at each handshake, so that a certificate can be replaced.
using TlsSource = std::function<TlsIdentity()>;

/// The SHA-256 of a certificate in DER, as browsers show it: "AB:CD:...".
std::string fingerprint_of(std::string_view certificate);

/// Makes, in PEM, a key, a server's certificate for the names and addresses, and the authority that signed
/// it. iOS and Android let their owner trust only an authority. Its key is dropped at once, so that whoever
/// trusts it trusts this one certificate and nothing else.
std::string make_certificate(const std::vector<std::string>& hosts,
                             std::chrono::system_clock::time_point from,
                             std::chrono::system_clock::time_point until);

}  // namespace automata
