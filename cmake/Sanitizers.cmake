# Included before any target is made, by the presets that set AUTOMATA_SANITIZE to a value of -fsanitize.
add_compile_options(-fsanitize=${AUTOMATA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
add_link_options(-fsanitize=${AUTOMATA_SANITIZE})

# Tests give the program a bare environment, and seldom read its stderr. So it is built to write its reports into a
# folder beside itself, where tests/program/conftest.py looks for them.
#
# libstdc++ counts the references to an exception in code that ThreadSanitizer does not see, so the freeing of one that
# another thread has read looks like a race. That is suppressed where an exception_ptr frees it. The end of a handler
# has no frame to go by, so hand an exception to another thread only after its handler.
function(automata_log_sanitizer_reports)
  set(reports ${PROJECT_BINARY_DIR}/sanitizer-reports)
  file(MAKE_DIRECTORY ${reports})
  set(source ${PROJECT_BINARY_DIR}/generated/sanitizer_options.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#define OPTIONS "log_path='@reports@/report':print_cmdline=1:halt_on_error=1"
extern "C" const char* __asan_default_options() { return OPTIONS ":handle_abort=1"; }
extern "C" const char* __ubsan_default_options() { return OPTIONS ":print_stacktrace=1"; }
extern "C" const char* __tsan_default_options() { return OPTIONS; }
extern "C" const char* __tsan_default_suppressions() { return "race:exception_ptr::_M_release"; }
]])
  target_sources(local-automata PRIVATE ${source})
endfunction()
cmake_language(DEFER CALL automata_log_sanitizer_reports)
