cmake_minimum_required(VERSION 3.25)
project(run-physics LANGUAGES CXX)

find_package(local-automata REQUIRED)

add_executable(run-physics run_physics.cpp)
target_link_libraries(run-physics PRIVATE local-automata::automata)
