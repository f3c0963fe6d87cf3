#include "front/web/pairing.hpp"

#include <gmock/gmock.h>

#include "front/web/edge_certificate.hpp"
#include "os/files.hpp"

namespace automata::web {
namespace {

using std::chrono::days;
using testing::HasSubstr;

class PairingTest : public testing::Test {
 protected:
  TlsIdentity kept(const CertificateHosts& hosts, days later = days(0)) const {
    return kept_certificate(directory_.path() / "tls.pem", hosts, std::chrono::system_clock::now() + later);
  }

  Json pairing_on(const std::string& host, const TlsIdentity& certificate,
                  const std::vector<std::string>& addresses = {"192.0.2.7", "198.51.100.1"}) {
    settings_.edge.host = host;
    return describe_pairing(settings_, 8766, "secret", certificate, addresses);
  }

  TemporaryDirectory directory_;
  Settings settings_;
};

TEST_F(PairingTest, TheCertificateIsMadeAgainAMonthBeforeItsEnd) {
  const CertificateHosts hosts{{"localhost"}};
  const std::string first = kept(hosts).certificate();
  EXPECT_EQ(kept(hosts, days(789)).certificate(), first);
  const std::string second = kept(hosts, days(791)).certificate();
  EXPECT_NE(second, first);
  EXPECT_NE(kept(hosts).certificate(), second) << "made while the clock was wrong";
}

TEST_F(PairingTest, OnlyANeededAddressIsAReasonForANewCertificate) {
  const TlsIdentity first = kept({{"192.0.2.7"}, {"desk.local"}});
  EXPECT_TRUE(first.covers("192.0.2.7") && first.covers("desk.local"));
  EXPECT_EQ(kept({{"192.0.2.7"}, {"198.51.100.1"}}).certificate(), first.certificate());
  EXPECT_TRUE(kept({{"192.0.2.8"}}).covers("192.0.2.8"));
}

TEST_F(PairingTest, WhatNoCertificateCanNameIsLeftOut) {
  const CertificateHosts hosts{{"localhost", "0.0.0.0", "::", "", "机.local", ".local", "a,DNS:b"}};
  const TlsIdentity first = kept(hosts);
  EXPECT_FALSE(first.covers("b") || first.covers("0.0.0.0"));
  EXPECT_EQ(kept(hosts).certificate(), first.certificate());
}

TEST_F(PairingTest, OnANetworkTheLinkHasTheBestAddress) {
  const TlsIdentity ours = kept({{"192.0.2.7", "198.51.100.1", "2001:db8::1"}});
  const Json pairing = pairing_on("0.0.0.0", ours);
  EXPECT_EQ(pairing["url"], "https://192.0.2.7:8766/voice?token=secret");
  EXPECT_EQ(pairing["other_hosts"], Json::array({"198.51.100.1"}));
  EXPECT_EQ(pairing["reachable"], true);
  EXPECT_FALSE(pairing.contains("warning"));
  EXPECT_EQ(pairing_on("2001:db8::1", ours)["url"], "https://[2001:db8::1]:8766/voice?token=secret");
  EXPECT_EQ(pairing_on("0.0.0.0", ours, {})["reachable"], false);
}

TEST_F(PairingTest, TheLinkHasTheNameThatTheCertificateIsFor) {
  const TlsIdentity users = kept({{"desk.example.test"}});
  EXPECT_THAT(pairing_on("0.0.0.0", users).value("warning", ""), HasSubstr("host_names"));
  settings_.web.host_names = {"other.example.test", "desk.example.test:8765"};
  EXPECT_EQ(pairing_on("0.0.0.0", users)["url"], "https://desk.example.test:8766/voice?token=secret");
}

TEST_F(PairingTest, ACertificateThatHasRunOutIsPointedOut) {
  const TlsIdentity old = kept({{"192.0.2.7"}}, days(-900));
  EXPECT_THAT(pairing_on("0.0.0.0", old).value("warning", ""), HasSubstr("run out"));
}

}  // namespace
}  // namespace automata::web
