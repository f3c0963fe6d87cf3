#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "front/web/assets.hpp"
#include "front/web/site.hpp"
#include "os/files.hpp"
#include "support/scratch_home.hpp"

namespace automata::web {
namespace {

// The manual writes ID where a pattern has {id}.
std::string route_shape(const std::string& route) {
  return std::regex_replace(route, std::regex(R"(/(\{[^}]*\}|[A-Z]+))"), "/*");
}

TEST(Manual, NamesEachRoute) {
  const std::string page =
      read_file_head(fs::path(__FILE__).parent_path() / "../../../docs/http-api.md", 1 << 20).value();
  const std::regex route("`((?:GET|POST|PATCH|DELETE) /[^`? ]*)");
  std::set<std::string> documented;
  for (std::sregex_iterator found(page.begin(), page.end(), route); found != std::sregex_iterator(); ++found)
    documented.insert(route_shape((*found)[1]));

  const ScratchHome home;
  Host host({.workdir = home.project()});
  std::set<std::string> served;
  for (const std::string& pattern : Site(host, {.port = 0}).routes()) served.insert(route_shape(pattern));
  for (const Asset& asset : assets())
    served.erase("GET " + std::string(asset.path));  // The pages' own files.

  EXPECT_THAT(documented, testing::UnorderedElementsAreArray(served));
}

}  // namespace
}  // namespace automata::web
