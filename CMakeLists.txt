cmake_minimum_required(VERSION 3.25)
project(Trowel VERSION 0.1.0 LANGUAGES C CXX)

option(TROWEL_TESTS "Also build the tests, which need Catch2 3" OFF)
option(TROWEL_SANITIZE "Build for fuzzing, with ASan and UBSan; needs Clang" OFF)
set(TROWEL_DEPS "${PROJECT_BINARY_DIR}/deps" CACHE PATH "Where ./dev unpacks packages that the system lacks")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(TROWEL_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(-O1 -gline-tables-only -w -D_GLIBCXX_ASSERTIONS ${sanitizers})
    add_link_options(${sanitizers})
elseif(NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2)  # Optimised, and with assertions left on.
endif()

include(third_party/dependencies.cmake)
include(cmake/batches.cmake)
include(cmake/system.cmake)
include(cmake/data.cmake)

# trowel_target(NAME LIBRARY|PROGRAM [FOLDERS ...] [FILES ...] [LINK ...])
# Compiles every source file under FOLDERS, so that there is no list of files to keep up. One whose name ends in
# _linux or _windows is for that system only.
function(trowel_target name kind)
    cmake_parse_arguments(arg "" "" "FOLDERS;FILES;LINK" ${ARGN})
    list(TRANSFORM arg_FOLDERS APPEND "/*.cpp")
    if(arg_FOLDERS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
    endif()
    list(FILTER sources EXCLUDE REGEX "_${other_system}(_test)?\\.cpp$")
    if(kind STREQUAL "LIBRARY")
        add_library(${name} STATIC ${sources} ${arg_FILES})
    else()
        add_executable(${name} ${sources} ${arg_FILES} ${program_resources})
    endif()
    target_link_libraries(${name} PUBLIC ${arg_LINK})
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
    # No fused multiply-add, so that every processor computes the same corners.
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Werror
                                           -ffp-contract=off -fno-math-errno)
    compile_in_batches(${name})
endfunction()

# Each target also precompiles the one header of ours that nearly all its files include, which is most of a small file's
# compile time. The lint builds without these, so it finds a file that leans on them.
set(common_headers <algorithm> <filesystem> <functional> <map> <memory> <optional> <span> <string> <unordered_map>
                   <variant> <vector> <fmt/format.h> <glm/glm.hpp>)

trowel_target(engine LIBRARY FOLDERS engine LINK glm::glm fmt::fmt Threads::Threads)
target_link_libraries(engine PRIVATE TBB::tbb nlohmann_json::nlohmann_json simdjson::simdjson TinyGLTF::TinyGLTF
                                     tinyobjloader::tinyobjloader Trowel::zstd Trowel::utf8proc Trowel::stb Trowel::lua
                                     embree)
target_compile_definitions(engine PRIVATE TROWEL_EMBREE=${embree_VERSION_MAJOR})
target_precompile_headers(engine PRIVATE ${common_headers} <engine/core/result.h> <engine/map/selection.h>)

target_link_options(engine INTERFACE ${engine_link_options})

add_custom_target(check-layers COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake"
                               COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/check_names.cmake")
add_dependencies(engine check-layers)

if(NOT CMAKE_CROSSCOMPILING)
    trowel_target(make-materials PROGRAM FOLDERS assets/material_generator LINK glm::glm Trowel::stb Threads::Threads)
endif()

trowel_target(tools LIBRARY FOLDERS editor/tools LINK engine)
target_precompile_headers(tools PRIVATE ${common_headers} <editor/tools/tool.h>)

trowel_target(render LIBRARY FOLDERS editor/render LINK tools glad $<TARGET_NAME_IF_EXISTS:Trowel::egl>)
target_link_libraries(render PRIVATE Trowel::utf8proc Trowel::stb)

trowel_target(editor LIBRARY FOLDERS editor/ui FILES editor/app/application.cpp editor/app/window.cpp LINK render imgui)
target_link_libraries(editor PRIVATE nlohmann_json::nlohmann_json Trowel::utf8proc Trowel::stb)
target_precompile_headers(editor PRIVATE ${common_headers} <chrono> <future> <imgui_internal.h> <editor/ui/editor.h>)

trowel_target(trowel PROGRAM FILES editor/app/main.cpp LINK editor CLI11::CLI11)
trowel_target(trowel-cli PROGRAM FOLDERS editor/cli LINK engine CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(trowel PROPERTIES WIN32_EXECUTABLE ON)
foreach(program trowel trowel-cli)
    target_compile_definitions(${program} PRIVATE TROWEL_VERSION="${PROJECT_VERSION}")
    add_dependencies(${program} data)
endforeach()
if(NOT CMAKE_BUILD_TYPE)
    # Panels and argument parsing are a sixth of the build, and next to none of the running time.
    foreach(target editor trowel trowel-cli)
        target_compile_options(${target} PRIVATE -O1)
    endforeach()
endif()
target_precompile_headers(trowel-cli PRIVATE ${common_headers} <editor/cli/verbs.h>)

trowel_target(trowel-bench PROGRAM FOLDERS tests/bench FILES tests/gui/screen.cpp LINK editor CLI11::CLI11)
set_target_properties(trowel-bench PROPERTIES EXCLUDE_FROM_ALL ON)
target_compile_definitions(trowel-bench PRIVATE TROWEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(trowel-bench trowel-cli)

trowel_target(trowel-fuzz PROGRAM FILES tests/fuzz/main.cpp tests/fuzz/targets.cpp LINK engine)
set_target_properties(trowel-fuzz PROPERTIES EXCLUDE_FROM_ALL ON LINK_OPTIONS "${sanitizers};-fsanitize=fuzzer")
add_dependencies(trowel-fuzz data)
if(TROWEL_SANITIZE)
    target_compile_options(engine PUBLIC -fsanitize=fuzzer-no-link)
endif()

# Only for the lint: the tests build it against an installation.
trowel_target(tower PROGRAM FOLDERS tests/package LINK engine)
set_target_properties(tower PROPERTIES EXCLUDE_FROM_ALL ON COMPILE_DEFINITIONS TROWEL_DATA="${data_dir}")

if(TROWEL_TESTS)
    if(WIN32)  # The others drive Xvfb, Godot and a shell.
        set(suite FOLDERS tests/support tests/engine FILES tests/editor/tools/user.cpp LINK tools)
    else()
        set(suite FOLDERS tests/support tests/engine tests/editor tests/cli tests/gui tests/godot LINK editor)
    endif()
    trowel_target(trowel-tests PROGRAM ${suite} FILES tests/bench/city.cpp tests/fuzz/replay_test.cpp tests/fuzz/targets.cpp
                  LINK Catch2::Catch2WithMain nlohmann_json::nlohmann_json Trowel::zstd TinyGLTF::TinyGLTF TBB::tbb)
    target_compile_definitions(trowel-tests PRIVATE TROWEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    set_target_properties(trowel-tests PROPERTIES UNITY_BUILD OFF)  # Their fixtures share names.
    target_compile_options(trowel-tests PRIVATE -O0)  # The code under test is optimised; this halves the tests' build.
    target_precompile_headers(trowel-tests PRIVATE ${common_headers} <catch2/generators/catch_generators.hpp>
                                           <engine/commands/command.h> <tests/support/support.h>)
    add_dependencies(trowel-tests trowel trowel-cli)
endif()

include(cmake/install.cmake)
