// Keeps the fuzz targets working between runs of scripts/fuzz.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "fuzz/targets.hpp"

namespace automata::fuzz {
namespace {

void expect_seeds_pass(const std::string& name, void (*target)(std::string_view)) {
  int seeds = 0;
  for (const auto& seed : std::filesystem::directory_iterator(AUTOMATA_FUZZ_SEEDS "/" + name)) {
    std::ifstream file(seed.path(), std::ios::binary);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    EXPECT_NO_THROW(target(input)) << seed.path();
    ++seeds;
  }
  EXPECT_GT(seeds, 0);
}

TEST(FuzzSeeds, Streams) { expect_seeds_pass("streams", streams); }
TEST(FuzzSeeds, CallRecovery) { expect_seeds_pass("call_recovery", call_recovery); }
TEST(FuzzSeeds, JsonRepair) { expect_seeds_pass("json_repair", json_repair); }
TEST(FuzzSeeds, Times) { expect_seeds_pass("times", times); }
TEST(FuzzSeeds, EdgeMessages) { expect_seeds_pass("edge_messages", edge_messages); }
TEST(FuzzSeeds, McpFraming) { expect_seeds_pass("mcp_framing", mcp_framing); }
TEST(FuzzSeeds, Images) { expect_seeds_pass("images", images); }
TEST(FuzzSeeds, Calendars) { expect_seeds_pass("calendars", calendars); }
TEST(FuzzSeeds, Documents) { expect_seeds_pass("documents", documents); }
TEST(FuzzSeeds, Texts) { expect_seeds_pass("texts", texts); }
TEST(FuzzSeeds, GitFiles) { expect_seeds_pass("git_files", git_files); }
TEST(FuzzSeeds, Peers) { expect_seeds_pass("peers", peers); }
TEST(FuzzSeeds, Events) { expect_seeds_pass("events", events); }

}  // namespace
}  // namespace automata::fuzz
