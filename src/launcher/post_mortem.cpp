#include "launcher/post_mortem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "os/files.hpp"

namespace automata {
namespace {

std::string_view cause_in(const std::string& log) {
  const auto says = [lower = ascii_lower(log)](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return contains(lower, phrase); });
  };
  if (says({"address already in use", "couldn't bind"}))
    return "Another program has taken its port: stop that, or choose another port. ";
  if (says({"corrupted or incomplete", "not within the file bounds", "failed to read", "invalid magic",
            "[load_safetensors]", "no safetensors found"})) {
    return "A file of the model is damaged or cut short, as after a broken download: delete it and get it "
           "again. ";
  }
  if (says({"repositorynotfounderror", "gatedrepoerror", "hfhubhttperror", "localentrynotfounderror",
            "consistency check failed", "incompleteread", "remoteprotocolerror"})) {
    return "The download failed: check the model's name and the network, and try again. A gated model needs "
           "HF_TOKEN. ";
  }
  if (says({"out of memory", "failed to allocate", "unable to allocate", "insufficient memory",
            "outofdevicememory", "bad_alloc", "memoryerror", "exit status 137"})) {
    return "It may have run out of memory: try a smaller model or window (--ctx-size). ";
  }
  if (says({"unrecognized arguments", "invalid argument: -"}))
    return "It does not know one of the flags: correct those after -- or in `server_args`, or update it. ";
  return "";
}

}  // namespace

std::string post_mortem(const ServerSlot& slot, const std::string& what_happened) {
  return fmt::format("{} {}The end of {}:\n{}", what_happened, cause_in(last_lines(slot.log(), 40)),
                     slot.log().string(), last_lines(slot.log(), 12));
}

}  // namespace automata
