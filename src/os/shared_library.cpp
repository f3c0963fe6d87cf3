#include "os/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "automata/error.hpp"
#include "base/text.hpp"
#include "os/environment.hpp"

namespace automata {

void* SharedLibrary::symbol(const char* name) const {
#ifdef __APPLE__
  // A bare name would also be looked for in the current directory, which the model can write.
  const std::string path = fmt::format("@rpath/{}.dylib", replace_all(file, ".so.", "."));
  const std::string_view package = homebrew_package;
#else
  const std::string path(file);
  const std::string_view package = debian_package;
#endif
  void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr)
    throw Error(fmt::format("Cannot load {}. Install it with: {}", dlerror(), install_command(package)));
  void* found = dlsym(library, name);
  if (found == nullptr) throw Error(fmt::format("A library lacks {}. Build local-automata again.", name));
  return found;
}

}  // namespace automata
