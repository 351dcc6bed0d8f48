# Fails the build if a folder includes from one that comes after it here, or uses a library that it must not know.

set(layers engine/core engine/geometry engine/texturing engine/modelling engine/map engine/formats engine/versions
           engine/project engine/surfaces engine/picking engine/export engine/light engine/document engine/commands
           engine/scripting editor/tools editor/render editor/ui editor/app editor/cli)
set(root "${CMAKE_CURRENT_LIST_DIR}/..")

set(later ${layers})
foreach(layer IN LISTS layers)
    list(POP_FRONT later)
    list(TRANSFORM later PREPEND "\"" OUTPUT_VARIABLE forbidden)
    if(NOT layer MATCHES "^editor/(render|ui|app)$")
        list(APPEND forbidden "<glad" "<GL" "<EGL")
    endif()
    if(NOT layer MATCHES "^editor/(ui|app)$")
        list(APPEND forbidden "<imgui" "<GLFW")
    endif()
    if(NOT forbidden)
        continue()
    endif()
    list(JOIN forbidden "|" pattern)
    file(GLOB_RECURSE files RELATIVE "${root}" "${root}/${layer}/*.cpp" "${root}/${layer}/*.h")
    foreach(file IN LISTS files)
        file(STRINGS "${root}/${file}" offences REGEX "^#include (${pattern})")
        if(offences)
            message(SEND_ERROR "${file} may not have: ${offences}")
        endif()
    endforeach()
endforeach()
