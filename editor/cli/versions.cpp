#include <fmt/format.h>

#include "editor/cli/jobs.h"
#include "editor/cli/verbs.h"
#include "engine/core/hash.h"
#include "engine/core/limits.h"
#include "engine/core/os.h"
#include "engine/core/text.h"
#include "engine/document/repository.h"
#include "engine/formats/import/source_text.h"
#include "engine/versions/conflicts.h"
#include "engine/versions/diff.h"
#include "engine/versions/merge.h"

namespace trowel::cli {
namespace {

/// For a version that does not exist git hands over /dev/null or an empty file, which is a map without nodes.
Result<LoadedMap> load_version(const Path& file) {
    std::error_code error;
    if (fold_case(file.string()) == fold_case(os::null_file) || std::filesystem::file_size(file, error) == 0)
        return LoadedMap{};
    return load_map(file);
}

Status print_whole(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        return Error{"standard output cannot be written"};
    return {};
}

/// Git gives up on a whole diff or log if this fails, so a version that is no sound map is shown by its hash.
Status print_outline(const Path& file) {
    const Result<LoadedMap> loaded = load_version(file);
    if (loaded) return print_whole(outline_of(loaded->map));
    const Result<std::string> bytes = read_file_up_to(file, limits::map_mebibytes);
    if (!bytes) return bytes.error();
    fmt::print(stderr, "{}\n", loaded.error().message);
    Fnv1a hash;
    hash.add(*bytes);
    return print_whole(fmt::format("unreadable map with the hash {:016x}\n", hash.value()));
}

Status print_differences(const Path& old_file, const Path& new_file) {
    const Result<LoadedMap> before = load_version(old_file);
    if (!before) return before.error();
    const Result<LoadedMap> after = load_version(new_file);
    if (!after) return after.error();
    return print_whole(describe_differences(before->map, after->map));
}

Status merge_files(const Path& base_file, const Path& our_file, const Path& their_file, const std::string& name) {
    const auto not_merged = [&](std::string_view cause) {
        return Error{fmt::format("{}: not merged: {}", name, cause)};
    };
    FileStamp stamp = stamp_of(our_file);
    const Result<LoadedMap> original = load_version(base_file), mine = load_map(our_file), other = load_map(their_file);
    if (!original) return not_merged("the base, " + original.error().message);
    if (!mine) return not_merged("ours, " + mine.error().message);
    if (!other) return not_merged("theirs, " + other.error().message);

    const Result<Merged> merged = merge_maps(original->map, mine->map, other->map);
    if (!merged) return not_merged(merged.error().message);
    const Result<std::string> bytes = write_map(merged->map, mine->encoding);
    if (!bytes) return not_merged(bytes.error().message);
    if (Status written = replace_file(our_file, *bytes, stamp, Backup::none); !written) return written;

    for (const std::string& note : merged->notes) warn(name, note);
    if (mine->encoding == Encoding::text && !merged->map.header().attachments->chunks.empty())
        warn(name, "text has no room for the chunks that another program added to theirs");
    if (merged->conflicts == 0) return {};
    const std::vector<Problem> conflicts = conflict_problems(merged->map);
    for (const Problem& conflict : std::span(conflicts).last(merged->conflicts))
        fmt::print(stderr, "{}: {}\n", name, conflict.message);
    return Error{fmt::format("{}: {}. The map holds both versions: open it in Trowel and choose under View > Problems",
                             name, counted(merged->conflicts, "conflict"))};
}

Status set_up(const Path& folder) {
    const Result<std::vector<std::string>> done = set_up_git(folder, installed_program("trowel-cli"));
    if (!done) return done.error();
    for (const std::string& line : *done) fmt::print("{}\n", line);
    if (done->empty()) fmt::print("The repository was set up already.\n");
    return {};
}

}  // namespace

void add_version_verbs(CLI::App& app, Status& status) {
    struct Arguments {
        std::string base, ours, theirs, name, folder = ".";
    };
    const auto given = std::make_shared<Arguments>();

    CLI::App* verb = app.add_subcommand("diff", "Say what changed between two maps, by node");
    verb->add_option("OLD", given->base, "The earlier map; alone, it is printed as text for git to compare")
        ->required();
    verb->add_option("NEW", given->ours, "The later map");
    verb->callback([given, &status] {
        status = given->ours.empty() ? print_outline(given->base) : print_differences(given->base, given->ours);
    });

    verb = app.add_subcommand("merge", "Merge two versions of a map into OURS; the exit status is 1 on a conflict");
    verb->add_option("BASE", given->base, "The map that both started from, or an empty file")->required();
    verb->add_option("OURS", given->ours, "Our version, which the result replaces in the same encoding")->required();
    verb->add_option("THEIRS", given->theirs, "Their version")->required();
    verb->add_option("--name", given->name, "What messages call the map; by default OURS");
    verb->callback([given, &status] {
        status = merge_files(given->base, given->ours, given->theirs, given->name.empty() ? given->ours : given->name);
    });

    verb = app.add_subcommand("setup-git", "Make a git repository compare and merge maps by node; once in each clone");
    verb->add_option("FOLDER", given->folder, "Any folder of the repository; by default this one");
    verb->callback([given, &status] { status = set_up(given->folder); });
}

}  // namespace trowel::cli
