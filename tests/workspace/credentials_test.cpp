#include <gmock/gmock.h>

#include "workspace/credentials.hpp"

namespace automata {
namespace {

bool passes_to_commands(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  return is_harmless_variable(assignment.substr(0, equals), assignment.substr(equals + 1));
}

TEST(Variables, ThoseThatBuildsUsePass) {
  for (const char* assignment : {"NODE_ENV=production",
                                 "RUST_LOG=app=debug,hyper=warn",
                                 "JAVA_HOME=/usr/lib/jvm/17",
                                 "CFLAGS=-O2 -I/usr/0c9kq2w7h1x5m8z3b6v4n0a2s9d7f1g5-zlib/include",
                                 "MANPATH=doc/man:/usr/0c9kq2w7h1x5m8z3b6v4n0a2s9d7f1g5/bin:/bin",
                                 "PIP_INDEX_URL=https://mirror.example.com/simple",
                                 "GOPROXY=https://mirror.example.com/go,direct",
                                 "no_proxy=localhost,.example.com",
                                 "ACME_CA_BUNDLE=/etc/acme.pem",
                                 "GIT_AUTHOR_NAME=山田 太郎",
                                 "LANG=ja_JP.UTF-8",
                                 "MAKEFLAGS=-j8",
                                 "DJANGO_SETTINGS_MODULE=site.settings",
                                 "DATABASE_URL=postgres://me@localhost:5432/test",
                                 "DATABASE_URL=sqlite:///db.sqlite3",
                                 "API_URL=https://api.example.com",
                                 "AWS_REGION=ap-northeast-1",
                                 "TOKENIZERS_PARALLELISM=false",
                                 "COLOUR=teal",
                                 "RETRIES=12",
                                 "EMPTY="}) {
    EXPECT_TRUE(passes_to_commands(assignment)) << assignment;
  }
}

TEST(Variables, ThoseThatMayBeSecretsDoNot) {
  for (const char* assignment : {"SSHPASS=tulip",
                                 "GPG_PASSPHRASE=correct horse",
                                 "BW_SESSION=/x8Qm2LkT0aZ+9vRw4Yc7NbE1sHd5UgJ==",
                                 "OP_SESSION_me=made-up-value",
                                 "SLACK_WEBHOOK_URL=https://hooks.example.com/services/a/b",
                                 "TOPIC_URL=https://push.example.com/mine",
                                 "SENTRY_DSN=https://abc@errors.example.com/1",
                                 "UNHEARD_OF=hunter2",
                                 "UNHEARD_OF=correcthorse",
                                 "DOOR=482913",
                                 "MAIL_CONFIG=me:tulip@mail.example.com",
                                 "DATABASE_URL=postgres://me:pw@localhost/test",
                                 "REDIS_URL=redis://:pw@localhost",
                                 "PIP_INDEX_URL=https://mirror.example.com/a1B2c3D4e5F6g7H8i9/simple",
                                 "MAVEN_OPTS=-Xmx1g -Drepo.password=tulip",
                                 "CARGO_REGISTRY_TOKEN=a",
                                 "npm_config_//example.com/:_authToken=a",
                                 "APP_CONFIG={\"password\": \"tulip\"}",
                                 "NODE_LICENSE=123e4567-e89b-12d3-a456-426614174000",
                                 "GIT_CONFIG_VALUE_0=a"}) {
    EXPECT_FALSE(passes_to_commands(assignment)) << assignment;
  }
}

TEST(Credentials, AreToldFromSettingsThatOnlySpeakOfThem) {
  for (const char* text : {"token = \"abc\"", "//example.com/:_authToken=abc", "<password>abc</password>",
                           "index-url = https://me:abc@example.com", "tool --api-key abc"}) {
    EXPECT_TRUE(holds_credential(text)) << text;
  }
  for (const char* text :
       {"credential-provider = \"cargo:token\"", "\"jsonwebtoken\": \"9.0.2\"", "always-auth=true",
        "token = ${TOKEN}", "ssh://git@example.com/a", "# the token goes elsewhere"}) {
    EXPECT_FALSE(holds_credential(text)) << text;
  }
}

}  // namespace
}  // namespace automata
