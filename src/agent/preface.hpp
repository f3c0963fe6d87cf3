#pragma once

#include <cstddef>
#include <string>

#include "automata/settings.hpp"
#include "workspace/workspace.hpp"

// What the runtime puts before the person's words. It goes there, and not into the system prompt, because it
// changes, and a changed system prompt makes the server read everything again.
namespace automata {

std::string time_preface(const Settings& settings);

/// The names of the folder's files, and the small ones that the request names, which saves a weak model the
/// steps that it would not think of taking.
std::string files_preface(Workspace& workspace, const std::string& request, std::size_t max_bytes,
                          bool with_names);

}  // namespace automata
