# What `./dev package` gives to CPack: the programs, with the libraries that a desktop cannot be expected to have and
# their licences. Those come from Debian's packages, so packages are made on Debian.

set(bundle COMPONENT bundle EXCLUDE_FROM_ALL)
set(licence_destination share/doc/trowel/licences)

function(bundle_licence name file)
    install(FILES "${file}" DESTINATION ${licence_destination} RENAME ${name}.txt ${bundle})
endfunction()

set(installed_packages fonts-inter fonts-material-design-icons-iconfont python3-glad)
if(WIN32)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/bin/" DESTINATION bin ${bundle} FILES_MATCHING PATTERN "*.dll")
    file(GLOB source_packages RELATIVE "${sources}" "${sources}/*")
    list(REMOVE_ITEM source_packages catch2)
    foreach(package IN LISTS source_packages)
        bundle_licence(${package} "${sources}/${package}/debian/copyright")
    endforeach()
    list(APPEND installed_packages mingw-w64-common gcc-mingw-w64-base)
    set(CPACK_GENERATOR ZIP)
    set(CPACK_PACKAGE_FILE_NAME trowel-${PROJECT_VERSION}-windows-x86_64)
else()
    set_target_properties(trowel trowel-cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/trowel")
    # The C and C++ libraries, X11 and OpenGL have to be the machine's own, or its graphics driver would not load.
    install(RUNTIME_DEPENDENCY_SET needed PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|X11|EGL)\\.so"
            LIBRARY DESTINATION lib/trowel ${bundle})
    list(APPEND installed_packages libglm-dev libfmt-dev libzstd-dev libtbb-dev libstb-dev nlohmann-json3-dev libsimdjson-dev
         libcli11-dev libtinygltf-dev libtinyobjloader-dev libutf8proc-dev liblua5.4-dev libglfw3-dev libembree-dev)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_FILE_NAME trowel-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
endif()

foreach(package IN LISTS installed_packages)
    bundle_licence(${package} /usr/share/doc/${package}/copyright)
endforeach()
bundle_licence(imgui "${IMGUI_SOURCE_DIR}/LICENSE.txt")
# Debian's files refer to these instead of repeating them.
foreach(licence Apache-2.0 CC0-1.0 GPL-2 GPL-3)
    bundle_licence(common-${licence} /usr/share/common-licenses/${licence})
endforeach()

set(CPACK_PACKAGE_NAME trowel)
set(CPACK_PACKAGE_CONTACT "The Trowel developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "level editor for Godot")
set(CPACK_PACKAGE_DESCRIPTION "Edits brushes, meshes and terrain, bakes light, and builds Godot 4 scenes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Trowel;programs;/;${PROJECT_BINARY_DIR};Trowel;bundle;/")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)  # It also lists libstb0 and libtbb12, since bundled libraries name them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgl1)  # GLFW loads it by name.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
