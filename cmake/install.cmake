# `cmake --install` installs the components `programs` and `engine`. A package has `programs` and `bundle`.

set(data_destination share/trowel)  # The programs look for it there, beside bin.
if(NOT WIN32)
    set(noting_libraries RUNTIME_DEPENDENCY_SET needed)
endif()
install(TARGETS trowel trowel-cli ${noting_libraries} RUNTIME DESTINATION bin COMPONENT programs)
install(DIRECTORY "${data_dir}/" DESTINATION ${data_destination} COMPONENT programs)
install(FILES README.md LICENSE CHANGELOG.md DESTINATION share/doc/trowel COMPONENT programs)
install(DIRECTORY docs DESTINATION share/doc/trowel COMPONENT programs)

if(NOT WIN32)
    install(FILES assets/desktop/trowel.desktop DESTINATION share/applications COMPONENT programs)
    install(FILES assets/desktop/trowel.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT programs)
    install(FILES assets/desktop/trowel.xml DESTINATION share/mime/packages COMPONENT programs)

    include(CMakePackageConfigHelpers)
    set(package_destination lib/cmake/Trowel)
    target_compile_features(engine PUBLIC cxx_std_20)
    # Some of the geometry is in headers, and has to compute the same there.
    target_compile_options(engine INTERFACE $<INSTALL_INTERFACE:-ffp-contract=off>)
    set_target_properties(engine PROPERTIES OUTPUT_NAME trowel-engine)
    install(TARGETS engine EXPORT TrowelTargets ARCHIVE DESTINATION lib COMPONENT engine INCLUDES DESTINATION include/trowel)
    install(DIRECTORY engine DESTINATION include/trowel COMPONENT engine FILES_MATCHING PATTERN "*.h")
    install(EXPORT TrowelTargets NAMESPACE Trowel:: DESTINATION ${package_destination} COMPONENT engine)
    configure_package_config_file(cmake/TrowelConfig.cmake.in TrowelConfig.cmake INSTALL_DESTINATION ${package_destination}
                                  PATH_VARS data_destination)
    write_basic_package_version_file(TrowelConfigVersion.cmake COMPATIBILITY SameMajorVersion)
    install(FILES "${PROJECT_BINARY_DIR}/TrowelConfig.cmake" "${PROJECT_BINARY_DIR}/TrowelConfigVersion.cmake"
                  third_party/require.cmake third_party/engine_libraries.cmake
            DESTINATION ${package_destination} COMPONENT engine)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/packages.cmake")
