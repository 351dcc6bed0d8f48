# What the build does differently for Windows.

if(NOT WIN32)
    set(other_system windows)
    return()
endif()
set(other_system linux)

set(engine_link_options -Wl,--undefined=trowel_prepare_runtime)

enable_language(RC)
find_program(RSVG_CONVERT rsvg-convert REQUIRED)
find_program(ICOTOOL icotool REQUIRED)
set(drawing "${PROJECT_SOURCE_DIR}/assets/desktop/trowel.svg")
foreach(size 16 32 48 256)
    list(APPEND icon_sizes icon_${size}.png)
    list(APPEND icon_steps COMMAND "${RSVG_CONVERT}" -w ${size} -o icon_${size}.png "${drawing}")
endforeach()
add_custom_command(OUTPUT trowel.ico DEPENDS "${drawing}" ${icon_steps} COMMAND "${ICOTOOL}" -c -o trowel.ico ${icon_sizes}
                   VERBATIM)
set_source_files_properties(assets/desktop/windows.rc PROPERTIES OBJECT_DEPENDS "${PROJECT_BINARY_DIR}/trowel.ico")
add_library(resources OBJECT assets/desktop/windows.rc)
set(program_resources $<TARGET_OBJECTS:resources>)

if(CMAKE_CROSSCOMPILING)
    add_executable(make-materials IMPORTED)
    set_target_properties(make-materials PROPERTIES IMPORTED_LOCATION "${TROWEL_MAKE_MATERIALS}")
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)  # A batch has more sections than an object may.
endif()
