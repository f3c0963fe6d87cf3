#include "launcher/saved_prompt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.hpp"
#include "launcher/server_slot.hpp"
#include "net/http_client.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

Json ask_slots(const std::string& url, const std::string& file, const std::stop_token& stop) {
  HttpRequest request{.url = url, .idle_timeout = [] { return Seconds(15); }};
  if (!file.empty()) request.json = dump({{"filename", file}});
  try {
    return parse_json(HttpClient().send(request, stop).body).value_or(Json());
  } catch (const NetworkError&) {
    return {};
  }
}

}  // namespace

SavedPrompt::SavedPrompt(const std::string& base_url, std::string name)
    : root_(server_root(base_url)), name_(std::move(name)) {}

SavedPrompt::~SavedPrompt() {
  try {
    if (!name_.empty()) save();
  } catch (const std::exception&) {
    return;
  }
}

void SavedPrompt::restore(const std::stop_token& stop) const {
  if (!name_.empty()) ask_slots(root_ + "/slots/0?action=restore", name_, stop);
}

void SavedPrompt::save() const {
  const Json slots = ask_slots(root_ + "/slots", "", {});
  if (!slots.is_array() || slots.empty()) return;
  const auto task_of = [](const Json& slot) {
    return slot.contains("id_task") ? number_at(slot, "id_task") : -1;
  };
  const Json& latest =
      *std::max_element(slots.begin(), slots.end(),
                        [&](const Json& left, const Json& right) { return task_of(left) < task_of(right); });
  if (task_of(latest) < 0 || member(latest, "is_processing") == true) return;
  ask_slots(fmt::format("{}/slots/{}?action=save", root_, count_at(latest, "id")), name_, {});
}

void delete_saved_prompts() {
  std::error_code ignored;
  for (const fs::directory_entry& directory : fs::directory_iterator(data_directory() / "servers", ignored)) {
    if (directory.path().extension() != ".prompts") continue;
    for (const fs::directory_entry& file : fs::directory_iterator(directory, ignored))
      fs::remove(file, ignored);
  }
}

}  // namespace automata
