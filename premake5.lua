-- The same programs as CMakeLists.txt, from the same folders, for Linux. `./dev test` obtains what they need.
--
--     premake5 gmake && make -C build/premake -j"$(nproc)"

newoption { trigger = "deps", value = "FOLDER", default = "build/deps", description = "Where ./dev unpacked packages" }

local deps = path.getabsolute(_OPTIONS["deps"])
local out = path.getabsolute("build/premake")
local data = out .. "/share/trowel"
local version = io.readfile("CMakeLists.txt"):match("project%(Trowel VERSION ([%d.]+)")
local embree = os.findheader("embree4/rtcore.h") and 4 or 3
local catch2 = os.isdir(deps .. "/catch2") and deps .. "/catch2/usr" or "/usr"

local function copy(from, to)
    assert(os.mkdir(path.getdirectory(to)))
    assert(os.copyfile(from, to))
end

local function font(name)
    return os.matchfiles("/usr/share/fonts/**/" .. name)[1] or error("The font " .. name .. " is missing.", 0)
end

-- What is only copied or generated is laid out now, so run Premake again after changing an asset.
if _ACTION then
    for _, file in ipairs(os.matchfiles("assets/**")) do
        if not file:find("^assets/material_generator/") and not file:find("^assets/desktop/") then
            copy(file, data .. file:sub(#"assets/"))
        end
    end
    copy(font("Inter-Regular.?tf"), data .. "/fonts/regular.otf")
    copy(font("Inter-SemiBold.?tf"), data .. "/fonts/bold.otf")
    copy(font("MaterialIcons-Regular.ttf"), data .. "/fonts/icons.ttf")
    os.writefile_ifnotequal("#include <fmt/format.h>\n#include <engine/commands/command.h>\n", out .. "/common.h")
    if not os.isdir(out .. "/glad") then
        assert(os.executef('glad --quiet --reproducible --api gl:core=4.1 --extensions GL_EXT_texture_filter_anisotropic'
                           .. ' --out-path "%s/glad" c', out))
    end
end

workspace "Trowel"
    configurations { "Release", "Debug" }
    location(out)
    targetdir(out .. "/bin")
    language "C++"
    cppdialect "C++20"
    includedirs { "." }
    externalincludedirs { out .. "/glad/include", deps .. "/imgui", deps .. "/imgui/backends", deps .. "/imgui/misc/cpp" }
    defines { "FMT_SHARED", "GLFW_INCLUDE_NONE", "IMGUI_DEFINE_MATH_OPERATORS", "IMGUI_DISABLE_OBSOLETE_KEYIO",
              "IMGUI_DISABLE_DEBUG_TOOLS", "IMGUI_ENABLE_TEST_ENGINE", "SIMDJSON_THREADS_ENABLED=1",
              "TROWEL_EMBREE=" .. embree, 'TROWEL_VERSION="' .. version .. '"',
              'TROWEL_SOURCE_DIR="' .. _MAIN_SCRIPT_DIR .. '"' }
    -- No fused multiply-add, so that every processor computes the same corners.
    buildoptions { "-ffp-contract=off", "-fno-math-errno" }
    filter "configurations:Release"
        optimize "On"
    filter {}

local function target(name, target_kind, folders)
    project(name)
    kind(target_kind)
    for _, folder in ipairs(folders) do
        files { folder .. "/**.cpp", folder .. "/**.h" }
    end
    removefiles { "**_windows.cpp", "**_windows_test.cpp" }
end

local engine = { "engine", "fmt", "tbb", "simdjson", "tinygltf", "tinyobjloader", "zstd", "utf8proc", "stb", "lua5.4-c++",
                 "embree" .. embree }
local editor = { "editor", "imgui", engine, "glfw", "EGL" }

target("make-materials", "ConsoleApp", { "assets/material_generator" })
    links { "stb" }
    postbuildcommands { '"%{cfg.buildtarget.abspath}" "' .. data .. '/starter"',
                        'cp -R "' .. data .. '/starter/." "' .. data .. '/demo"' }

target("engine", "StaticLib", { "engine" })
    pchheader(out .. "/common.h")

target("imgui", "StaticLib", {})
    files { deps .. "/imgui/*.cpp", deps .. "/imgui/misc/cpp/*.cpp", deps .. "/imgui/backends/imgui_impl_glfw.cpp",
            deps .. "/imgui/backends/imgui_impl_opengl3.cpp", out .. "/glad/src/gl.c" }

target("editor", "StaticLib", { "editor/tools", "editor/render", "editor/ui", "editor/app" })
    removefiles { "editor/app/main.cpp" }
    pchheader(out .. "/common.h")

target("trowel", "WindowedApp", {})
    files { "editor/app/main.cpp" }
    links(editor)
    linkgroups "On"
    dependson { "make-materials" }

target("trowel-cli", "ConsoleApp", { "editor/cli" })
    links(engine)
    dependson { "make-materials" }

target("trowel-tests", "ConsoleApp", { "tests" })
    removefiles { "tests/bench/**", "tests/package/**", "tests/fuzz/main.cpp", "tests/cli/install_test.cpp" }
    files { "tests/bench/city.cpp" }
    externalincludedirs { catch2 .. "/include" }
    libdirs { catch2 .. "/lib" }
    links { editor, "Catch2Main", "Catch2" }
    linkgroups "On"
    pchheader(out .. "/common.h")
    optimize "Off"
    dependson { "trowel", "trowel-cli" }
