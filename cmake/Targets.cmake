# Collects the sources of the given folders. A unity build makes one unit of each folder.
function(automata_sources result)
  set(all)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    get_filename_component(group ${folder} NAME)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    list(APPEND all ${sources})
  endforeach()
  set(${result} ${all} PARENT_SCOPE)
endfunction()

# What every target of ours shares.
function(automata_configure target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE fmt::fmt PkgConfig::utf8proc)
  # Designated initialisers leave fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict) # GCC 12 misreports std::string's operator+
  endif()
  if(AUTOMATA_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE
      <chrono> <filesystem> <functional> <mutex> <thread> <variant> <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
  endif()
endfunction()
