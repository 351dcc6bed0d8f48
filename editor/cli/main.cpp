#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "editor/cli/jobs.h"
#include "editor/cli/run.h"
#include "editor/cli/verbs.h"
#include "engine/formats/vcm/shapes.h"
#include "engine/scripting/reference.h"

namespace trowel::cli {
namespace {

constexpr int failure = 1;
constexpr int bad_usage = 2;

std::string check_output_name(const std::string& name) {
    const std::vector<std::string> known = output_extensions();
    if (std::ranges::count(known, extension_of(name)) > 0) return {};
    return fmt::format("{} should end in one of {}", name, fmt::join(known, " "));
}

int run(int count, char** arguments) {
    CLI::App app("Inspects, checks, converts, scripts and builds Trowel's maps.", "trowel-cli");
    app.set_version_flag("--version", "trowel-cli " TROWEL_VERSION);
    app.require_subcommand(0, 1);

    Status status;
    std::string in, out, script;
    std::vector<std::string> files;
    bool as_json = false, set_aside = false;
    ExportOptions options;
    VcmSides sides;
    const auto add_sides = [](CLI::App* to, const char* name, VcmSides& value, const char* help) {
        const auto take = [&value](const std::string& version) {
            value = version == "0.31" ? vcm::Convention::v0_31 : vcm::Convention::v0_32;
        };
        to->add_option_function<std::string>(name, take, help)->check(CLI::IsMember({"0.31", "0.32"}));
    };
    const auto add_vcm_options = [&](CLI::App* to, bool squashes) {
        add_sides(to, "--vcm-sides", sides, "The VoxelCore version whose box sides a VCM model has; by default 0.32");
        if (squashes) to->add_flag("--squash", options.squash, "Take a VCM model as one piece, without its skeleton");
    };

    CLI::App* job = app.add_subcommand(
        "info", "Print a map's or a model's counts, bounds and materials, or what a .wad or .fgd holds");
    job->add_option("FILE", in, "The map")->required();
    job->add_flag("--json", as_json, "Print JSON");
    add_vcm_options(job, true);
    job->callback([&] { status = info(in, as_json, sides, options.squash); });

    job = app.add_subcommand("check", "List the problems in maps and models; the exit status is 1 if any is an error");
    job->add_option("FILE", files, "The maps")->required();
    add_vcm_options(job, false);
    job->callback([&] { status = check(files, sides); });

    job = app.add_subcommand("convert", "Write a map or a model in the format that OUT's extension names");
    job->add_option("IN", in, "The map")->required();
    job->add_option("OUT", out,
                    ".gtm or .tdm (binary map), .json (text map), .map, .glb, .obj, .vcm or .xml (VoxelCore), "
                    ".cfmesh.json, .h or .png (wireframe)")
        ->required()
        ->check(check_output_name);
    job->add_flag("--keep-hidden-faces", options.level.keep_hidden_faces, "Export covered and buried faces too");
    job->add_flag("--set-aside", set_aside, "Take a map that is refused over a node, and keep that node as text");
    add_vcm_options(job, true);
    add_sides(job, "--out-vcm-sides", options.vcm_sides, "The version to write a VCM model for, keeping its look");
    const auto take_pose = [&](const std::string& text) {
        const Result<DevicePose> pose = parse_pose(text);
        if (!pose) throw CLI::ValidationError("--pose", pose.error().message);
        options.wireframe.pose = *pose;
    };
    job->add_option_function<std::string>("--pose", take_pose, "For a wireframe's .png: yaw,pitch,roll,scale,depth");
    job->add_flag("--simplify", options.wireframe.simplify, "Bring a wireframe within its limits");
    job->add_option("--size", options.wireframe.size, "The longest side of a wireframe that is made")
        ->check(CLI::Range(2.0, 254.0));
    job->add_option("--angle", options.wireframe.angle, "Faces that meet at fewer degrees leave no line in a wireframe")
        ->check(CLI::Range(0.1, 120.0));
    job->callback([&] { status = convert(in, out, sides, options, set_aside); });

    job = app.add_subcommand("extract", "Write the textures of a WAD, or the WAD textures that a map uses, as PNG");
    job->add_option("FILE", in, "The .wad or the map")->required();
    job->add_option("--out", out, "The folder; by default the project's texture folder");
    job->callback([&] { status = extract(in, out); });

    add_build_verb(app, status);
    add_bake_verb(app, status);
    add_version_verbs(app, status);

    job = app.add_subcommand("run", "Run a Lua script on a map");
    job->add_option("SCRIPT", script, "The .lua file")->required();
    job->add_option("--map", in, "The map to start from; by default a new one");
    job->add_option("--out", out, "Where to write the result, as convert would; by default nowhere")
        ->check(check_output_name);
    job->callback([&] { status = run_script(script, in, out); });

    job = app.add_subcommand("commands", "Print the commands that scripts can run, as Markdown");
    job->callback([] { fmt::print("{}", command_reference(headless_commands())); });

    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : bad_usage;
    }
    if (app.get_subcommands().empty()) return fmt::print(stderr, "{}", app.help()), bad_usage;
    if (status && std::fflush(stdout) != 0) status = Error{"standard output cannot be written"};
    if (!status) fmt::print(stderr, "error: {}\n", status.error().message);
    return status ? 0 : failure;
}

}  // namespace
}  // namespace trowel::cli

int main(int count, char** arguments) {
    try {
        return trowel::cli::run(count, arguments);
    } catch (const std::bad_alloc&) {
        std::fputs("error: there is not enough memory\n", stderr);
        return trowel::cli::failure;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return trowel::cli::failure;
    }
}
