#include "launcher/download/projector.hpp"

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

std::string dashed_name(const std::string& file) {
  return replace_all(ascii_lower(fs::path(file).filename().string()), ".", "-");
}

bool names_precision(std::string_view word) {
  for (const std::string_view prefix : {"q", "iq", "f", "bf", "fp", "mxfp"}) {
    std::string_view rest = word;
    if (consume(rest, prefix) && !rest.empty() && rest.front() >= '1' && rest.front() <= '9') return true;
  }
  return false;
}

// "qwen3-5-4b-" for both Qwen3.5-4B-UD-Q4_K_M.gguf and mmproj-Qwen3.5-4B-F16.gguf.
std::string family_of(const std::string& file) {
  const std::string name = dashed_name(file);
  std::string family;
  for (const std::string_view word : split(name, '-')) {
    if (names_precision(word)) break;
    if (word != "mmproj" && word != "model" && word != "ud" && word != "gguf") family.append(word) += '-';
  }
  return family;
}

}  // namespace

std::optional<std::string> choose_projector(const std::vector<std::string>& files, const std::string& model,
                                            Kinship least) {
  const auto kinship = [wanted = family_of(model)](const std::string& file) {
    const std::string family = family_of(file);
    return family == wanted ? Kinship::named : family.empty() ? Kinship::unnamed : Kinship::stranger;
  };
  const auto merit = [&](const std::string& file) {
    const std::string name = dashed_name(file);
    return std::tuple(kinship(file), contains(name, "-f16-"), contains(name, "16-"), file);
  };
  std::optional<std::string> best;
  for (const std::string& file : files) {
    if (!file.ends_with(".gguf") || !contains(dashed_name(file), "mmproj") || kinship(file) < least) continue;
    if (!best || merit(file) > merit(*best)) best = file;
  }
  return best;
}

std::optional<fs::path> projector_in(const fs::path& directory, const fs::path& model, Kinship least) {
  std::vector<std::string> files;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(directory, unreadable)) files.push_back(entry.path());
  return choose_projector(files, model, least);
}

}  // namespace automata
