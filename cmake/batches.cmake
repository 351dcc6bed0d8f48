# Compiles the files of each folder in batches, which halves a cold build: most of a file's time goes on the templates
# that its neighbours use too. Names in unnamed namespaces must therefore differ within a folder.

option(TROWEL_BATCHES "Compile several files at once" ON)
set(files_in_batch 10)

function(compile_in_batches target)
    get_target_property(sources ${target} SOURCES)
    set(folders ${sources})
    list(TRANSFORM folders REPLACE "/[^/]*$" "")
    foreach(source folder IN ZIP_LISTS sources folders)
        string(MAKE_C_IDENTIFIER "${folder}" key)
        math(EXPR size_${key} "${size_${key}} + 1")
    endforeach()
    foreach(source folder IN ZIP_LISTS sources folders)
        string(MAKE_C_IDENTIFIER "${folder}" key)
        # By a hash of the name, so that a new file seldom moves the others.
        cmake_path(GET source FILENAME name)
        string(MD5 hash "${name}")
        string(SUBSTRING "${hash}" 0 6 hash)
        math(EXPR batch "0x${hash} % ((${size_${key}} + ${files_in_batch} - 1) / ${files_in_batch})")
        string(REPLACE "${PROJECT_SOURCE_DIR}/" "" folder "${folder}")
        string(MAKE_C_IDENTIFIER "${folder}_${batch}" group)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endforeach()
    # The macros of windows.h, such as `near`, stay in the files that include it.
    list(FILTER sources INCLUDE REGEX "_windows\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TROWEL_BATCHES} UNITY_BUILD_MODE GROUP)
    # GCC takes a batched file for a header, whose unnamed namespace would differ from one user to the next.
    # Whether it mistakes a moved std::variant for uninitialised, and whether a name shadows a neighbour's constant,
    # depend on what else is in the batch.
    if(TROWEL_BATCHES AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -Wno-subobject-linkage -Wno-maybe-uninitialized -Wno-shadow -Wshadow=local)
    endif()
endfunction()
