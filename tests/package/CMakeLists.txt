# A program outside Trowel's tree that uses the installed engine. docs/engine.md walks through it.
cmake_minimum_required(VERSION 3.25)
project(Tower LANGUAGES C CXX)

find_package(Trowel 0.1 REQUIRED)
add_executable(tower tower.cpp)
target_link_libraries(tower PRIVATE Trowel::engine)
target_compile_definitions(tower PRIVATE TROWEL_DATA="${Trowel_DATA_FOLDER}")
