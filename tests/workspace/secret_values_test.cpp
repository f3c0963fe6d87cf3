#include "workspace/secret_values.hpp"

#include <gmock/gmock.h>

#include <random>

#include "automata/error.hpp"
#include "automata/settings.hpp"
#include "workspace/secret_masker.hpp"

namespace automata {
namespace {

using testing::Contains;

std::string starred(std::string_view file) {
  std::vector<MaskSpan> spans;
  for (const ValueSpan& value : find_values(file)) spans.push_back({value.offset, value.size, "*"});
  return with_masks(file, spans);
}

TEST(SecretValues, AreFoundHoweverTheFileIsWritten) {
  for (const auto& [file, shown] : std::vector<std::pair<std::string, std::string>>{
           {"A=1\nB=\nexport C = two words # why\n", "A=*\nB=\nexport C = * # why\n"},
           {"\xEF\xBB\xBF"
            "A=x\r\nB='y'\r\n",
            "\xEF\xBB\xBF"
            "A=*\r\nB='*'\r\n"},
           {"A=x\rB=y", "A=*\rB=*"},
           {"A=\"one\ntwo=2\"\nB=\"q\\\"r\" # c\n", "A=\"*\"\nB=\"*\" # c\n"},
           {"A=\"open\nB=\"b\"\n", "A=*\nB=\"*\"\n"},
           {"A=a#b\nB=one\\\ntwo\n", "A=*\nB=*\n*\n"},
           {"# Note: keep this\n#OLD=x\n# was sk1a2b3c4d5e6f7g8h\n", "# Note: keep this\n#OLD=*\n# was *\n"},
           {"K=-----BEGIN KEY-----\nab=\n-----END KEY-----\nB=1", "K=*\nB=*"},
           {"-----BEGIN CERTIFICATE-----\nab\n-----END CERTIFICATE-----\n",
            "-----BEGIN CERTIFICATE-----\nab\n-----END CERTIFICATE-----\n"},
           {"Zm9vYmFyMTIzNDU2Nw==\n", "*\n"},
           {"[pypi]\npassword = p\n", "[pypi]\npassword = *\n"},
           {"{\n  \"key\": \"v\",\n  \"n\": 1\n}\n", "{\n  \"key\": \"*\",\n  \"n\": *\n}\n"},
           {"db:\n  user: me\n", "db:\n  user: *\n"},
           {"//host/:_authToken=t\n", "//host/:_authToken=*\n"},
           {"https://me:pw@host/?a=b\n", "*\n"},
           {"名前=値\n", "名前=*\n"}}) {
    EXPECT_EQ(starred(file), shown);
  }
}

TEST(SecretValues, OrdinarySettingsAreNoSecrets) {
  for (const char* value :
       {"true", "3000", "development", "http://localhost:3000/api", "us-east-1", "gpt-4o-mini", "127.0.0.1",
        "Asia/Tokyo", "/var/log/application.log", "ぼくのアプリ", "${OTHER_ONE}"})
    EXPECT_FALSE(can_be_secret("SETTING", value)) << value;
  EXPECT_FALSE(can_be_secret("USE_AUTH", "false"));
  EXPECT_FALSE(can_be_secret("AUTH_PROVIDER", "google"));
  EXPECT_FALSE(can_be_secret("TOKEN_TTL", "3600"));
}

TEST(SecretValues, PasswordsAndRandomTextAre) {
  EXPECT_TRUE(can_be_secret("DB_PASSWORD", "hunter2"));
  for (const char* value :
       {"a8f3k2m9x1", "sk_live_abc123", "correct-horse-battery-staple", "redis://:pw@cache"})
    EXPECT_TRUE(can_be_secret("SETTING", value)) << value;
}

TEST(SecretValues, AreKnownByTheirParts) {
  EXPECT_THAT(secret_forms("URL", "postgres://app:p%40ssword@db/app"), Contains("p@ssword"));
  EXPECT_THAT(secret_forms("DSN", "Server=db;Password=opensesame;"), Contains("opensesame"));
  EXPECT_THAT(secret_forms("KEY", "-----BEGIN-----\\nMIIEvQIBADAN\\nBgkqhkiG9w0B"), Contains("BgkqhkiG9w0B"));
}

TEST(SecretValues, AreKnownAsProgramsQuoteThem) {
  EXPECT_THAT(secret_forms("PASSWORD", R"(k9\Tq2#vLm8x)"), Contains(R"(k9\\Tq2#vLm8x)"));
  EXPECT_THAT(secret_forms("PASSWORD", R"(Ab3"x9$q77z)"),
              testing::IsSupersetOf({R"(Ab3\"x9$q77z)", R"(Ab3\"x9\$q77z)"}));
  EXPECT_THAT(secret_forms("PASSWORD", "Zürich9!xQ2p"), Contains("Z\\u00fcrich9!xQ2p"));
}

TEST(SecretFiles, AreNamedByPatterns) {
  for (const char* path : {".env", "packages/api/.env.local", ".ENV", "prod.env", "certs/server.key"})
    EXPECT_TRUE(matches_secret_files(default_secret_files(), path)) << path;
  for (const char* path : {".env.example", "a/.env.local.sample", "example.env", "env.py", ".env/bin/python"})
    EXPECT_FALSE(matches_secret_files(default_secret_files(), path)) << path;
  EXPECT_TRUE(matches_secret_files({"config/*.yml"}, "config/db.yml"));
  EXPECT_FALSE(matches_secret_files({"config/*.yml"}, "app/config/db.yml"));
  EXPECT_TRUE(matches_secret_files({"**/config/*.yml"}, "app/config/db.yml"));
}

TEST(SecretMasker, GivesBackEveryByteOfAnyFile) {
  const std::vector<std::string> pieces = {"A",
                                           "TOKEN",
                                           "=",
                                           "=",
                                           "\"",
                                           "'",
                                           "\n",
                                           "\n",
                                           "\r\n",
                                           " ",
                                           "#",
                                           "\\",
                                           ": ",
                                           "export ",
                                           "a8f3k2m9x1q7w5e4",
                                           "x://u:hunter22@h",
                                           "-----BEGIN ",
                                           "あ"};
  const Settings settings;
  SecretMasker masker(settings);
  std::mt19937 random(7);
  for (int round = 0; round < 2000; ++round) {
    std::string file;
    for (auto count = random() % 16; count > 0; --count) file += pieces[random() % pieces.size()];
    for (const char* path : {".env", "notes.txt"}) {
      const MaskedText masked = masker.mask_file(path, file);
      ASSERT_EQ(masked.unmasked(masked.text()), file);
    }
  }
}

TEST(SecretMasker, HidesAValueWhereverTheOutputIsCut) {
  const Settings settings;
  SecretMasker masker(settings);
  masker.mask_file(".env", "KEY=QWERTY123456\n");
  const std::string output = "a QWERTY123456 b";
  for (std::size_t cut = 0; cut <= output.size(); ++cut) {
    const std::string parts = masker.mask_output(output, "", 0, cut) + masker.mask_output(output, "", cut);
    EXPECT_EQ(parts.find_first_of("QWRT123456"), std::string::npos) << parts;
  }
  EXPECT_EQ(masker.mask_output(masker.mask_output(output, ""), ""), "a [hidden-value:KEY] b");
}

TEST(MaskedText, RefusesAMaskOfAnotherFile) {
  EXPECT_THROW(MaskedText().unmasked("key = [hidden-value:KEY]"), Error);
}

}  // namespace
}  // namespace automata
