# A libFuzzer program for each target. Instrumented code is slow to compile, so they get only the files that they need.
set(fuzz_targets streams call_recovery json_repair times edge_messages mcp_framing images calendars documents texts
  git_files peers events)

add_library(automata-fuzzed STATIC ${prompt_source})

# Adds the files of those names, in or below a directory, as one unit.
function(automata_fuzzed directory)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/${directory}/\\0.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources ${patterns})
  get_filename_component(group ${directory} NAME)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  target_sources(automata-fuzzed PRIVATE ${sources})
endfunction()

automata_fuzzed(src/base crypto json key_words plain_command prompts shell_words terminal_text text time_of_day time_words
  translation unicode)
automata_fuzzed(src/os charset_detector clock environment fd file_text files open_directory packages process
  process_tree shared_library transcoder)
automata_fuzzed(src/net event_stream url)
automata_fuzzed(src/config front_matter grants names)
automata_fuzzed(src/media codecs file_kind images notebook number_format package pixels prose readable_text workbook)
automata_fuzzed(src/model call_assembler call_syntax described_calls gemma_arguments grammar_mode json_repair model
  python_literal recovery reply_assembler response_reader schema_mode server_errors step_grammar step_text text_form thoughts)
automata_fuzzed(src/mcp challenge conform connection header_params log_tail mailbox message plain_schema remote_tool shape
  stdio_transport tools transport)
automata_fuzzed(src/assistant agreement clock_words date_words find_day kana locale readings relative_words repeat
  rule_words time_phrase weekday_words when zone zone_words)
automata_fuzzed(src/assistant/calendar component libical multistatus occurrences recurrence zones)
automata_fuzzed(src/aids test_output)
automata_fuzzed(src/workspace credentials generated git git_settings outline secret_values)
automata_fuzzed(src/undo file_state indexed_files refs)
automata_fuzzed(src/store database errors store write_ahead_log)
automata_fuzzed(src/tools git_command lock_files)
automata_fuzzed(src/front/acp prompt_blocks)
automata_fuzzed(src/front/messengers discord_format matrix_format parts telegram_format typed_command)
automata_fuzzed(src/api version)
automata_fuzzed(src/front/edge message)
automata_fuzzed(tests/fuzz ${fuzz_targets})

automata_configure(automata-fuzzed)
target_compile_definitions(automata-fuzzed PRIVATE AUTOMATA_VERSION="${PROJECT_VERSION}")
target_include_directories(automata-fuzzed PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(automata-fuzzed PRIVATE
  nlohmann_json::nlohmann_json CURL::libcurl OpenSSL::Crypto cctz::cctz stb::headers PkgConfig::exif JPEG::JPEG
  Iconv::Iconv Boost::headers yaml-cpp::yaml-cpp ${sqlite_target})
target_include_directories(automata-fuzzed SYSTEM PRIVATE ${LIBXML2_INCLUDE_DIRS} ${ical_INCLUDE_DIRS} ${zip_INCLUDE_DIRS}
  ${icui18n_INCLUDE_DIRS})
target_compile_options(automata-fuzzed PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(automata-fuzzed INTERFACE -fsanitize=fuzzer)

add_custom_target(fuzzers)
foreach(name IN LISTS fuzz_targets)
  configure_file(entry.cpp.in ${name}_entry.cpp @ONLY)
  add_executable(fuzz-${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}_entry.cpp)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(fuzz-${name} PRIVATE automata-fuzzed)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
