# Lays out share/trowel beside bin, where the programs look for their shaders, fonts, materials, models, scripts and demo.

set(data_dir "${PROJECT_BINARY_DIR}/share/trowel")
set(data_files "")

macro(add_data source destination)
    add_custom_command(OUTPUT "${data_dir}/${destination}" DEPENDS "${source}"
                       COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${data_dir}/${destination}" VERBATIM)
    list(APPEND data_files "${data_dir}/${destination}")
endmacro()

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/assets"
     assets/shaders/* assets/godot/* assets/demo/* assets/scripts/*)
foreach(asset IN LISTS assets)
    add_data("${PROJECT_SOURCE_DIR}/assets/${asset}" "${asset}")
endforeach()
add_data("${FONT_REGULAR}" fonts/regular.otf)
add_data("${FONT_BOLD}" fonts/bold.otf)
add_data("${FONT_ICONS}" fonts/icons.ttf)

set(materials_stamp "${PROJECT_BINARY_DIR}/starter_materials.stamp")
add_custom_command(OUTPUT "${materials_stamp}" DEPENDS make-materials
                   COMMAND make-materials "${data_dir}/starter"
                   COMMAND "${CMAKE_COMMAND}" -E copy_directory "${data_dir}/starter" "${data_dir}/demo"
                   COMMAND "${CMAKE_COMMAND}" -E touch "${materials_stamp}"
                   COMMENT "Generating the starter materials and models" VERBATIM)
add_custom_target(data DEPENDS ${data_files} "${materials_stamp}")
