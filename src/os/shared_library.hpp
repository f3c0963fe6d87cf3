#pragma once

#include <string_view>

namespace automata {

/// A library that is loaded on first use, and then stays loaded. Linking libxml2, libsndfile, libsoxr and
/// libqrencode would add 2.5 ms and 2.5 MiB to every launch, and most runs need none of them.
struct SharedLibrary {
  std::string_view file;  ///< Its name on Linux, such as "libsoxr.so.0".
  std::string_view debian_package;
  std::string_view homebrew_package;

  /// Throws Error, with the command that installs the library.
  void* symbol(const char* name) const;
};

}  // namespace automata

/// A pointer to `function` of a SharedLibrary, with the type that the library's header declares.
#define AUTOMATA_IMPORT(library, function) \
  reinterpret_cast<decltype(&(function))>((library).symbol(#function))
