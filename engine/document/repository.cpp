#include "engine/document/repository.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/byte_order_mark.h"
#include "engine/core/process.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/project/project.h"

namespace trowel {
namespace {

/// `-text` keeps git from converting line ends, which ruins a binary map.
constexpr std::string_view map_attributes = " merge=trowel diff=trowel -text";
/// Git may append a map's own path, which may begin with a hyphen.
constexpr std::string_view converter_arguments = " diff --";

/// Its output, or else its complaint.
Result<std::string> git(const Path& folder, const std::vector<std::string>& arguments) {
    // A repository's own settings could name a program as its monitor, and opening a map must not run that.
    std::vector<std::string> command = {"git", "-c", "core.fsmonitor=false", "-C", folder.string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    Result<ProgramOutput> output = output_of(command);
    if (!output) return output.error();
    if (output->status != 0) return Error{fmt::format("{}: git: {}", folder.string(), trim(output->err))};
    return std::move(output->out);
}

std::string git_line(const Path& folder, const std::vector<std::string>& arguments) {
    const Result<std::string> output = git(folder, arguments);
    return output ? output->substr(0, output->rfind('\n')) : "";
}

/// Of a command that ends each with a zero byte.
std::vector<std::string> git_paths(const Path& folder, const std::vector<std::string>& arguments) {
    const Result<std::string> output = git(folder, arguments);
    if (!output) return {};
    const std::vector<std::string_view> paths = split(*output, std::string(1, '\0'));
    return {paths.begin(), paths.end()};
}

Path folder_of(const Path& file) {
    return std::filesystem::absolute(file).parent_path();
}

std::string replaced_all(std::string_view text, std::string_view letters, std::string_view before,
                         std::string_view after = {}) {
    std::string result;
    for (const char c : text)
        letters.find(c) == letters.npos ? result += c : (result.append(before) += c).append(after);
    return result;
}

/// Matches just this path in an attributes file.
std::string attribute_pattern(const std::string& path) {
    const std::string pattern = "/" + replaced_all(path, "\\*?[", "\\");
    return pattern.find_first_of(" \t\"") == pattern.npos ? pattern : '"' + replaced_all(pattern, "\\\"", "\\") + '"';
}

/// Adds those that the file lacks, and notes that as `what`.
Status add_lines(const Path& file, const std::vector<std::string>& wanted, std::string_view what,
                 std::vector<std::string>& done) {
    std::error_code error;
    Result<std::string> text = std::filesystem::exists(file, error) ? read_file(file) : std::string();
    if (!text) return text.error();
    const std::string old = *text, line_end = old.find("\r\n") == old.npos ? "\n" : "\r\n";
    const std::vector<std::string_view> lines = split(std::string_view(old).substr(byte_order_mark_size(old)), "\r\n");
    for (const std::string& line : wanted) {
        if (std::ranges::count(lines, line, trim) > 0) continue;
        if (!text->empty() && !text->ends_with('\n')) *text += line_end;
        *text += line + line_end;
    }
    if (*text == old) return {};
    done.push_back(fmt::format("{} in {}. Commit it.", what, file.string()));
    return write_file(file, *text);
}

Status add_attributes(const Path& top, std::vector<std::string>& done) {
    std::vector<std::string> lines = {"*.gtm", "*.GTM", "*.tdm", "*.TDM"};
    for (const std::string& path : git_paths(
             top,
             {"grep", "-lzE", "--untracked", R"("format" *: *"(godottrench|trenchdot)-map")", "--", ":(icase)*.json"}))
        if (path.find('\n') == path.npos) lines.push_back(attribute_pattern(path));
    for (std::string& line : lines) line += map_attributes;
    return add_lines(top / ".gitattributes", lines, "Named the maps", done);
}

Status add_drivers(const Path& top, const Path& cli, std::vector<std::string>& done) {
    const std::string program = "'" + replaced_all(cli.generic_string(), "'", "'\\", "'") + "'";
    const std::pair<std::string, std::string> settings[] = {
        {"merge.trowel.name", "Trowel maps, by node"},
        {"merge.trowel.driver", replaced_all(program, "%", "%") + " merge %O %A %B --name %P"},
        {"diff.trowel.textconv", program + std::string(converter_arguments)},
        {"diff.trowel.xfuncname", "^[^ ].*"},
    };
    bool changed = false;
    for (const auto& [key, value] : settings) {
        if (git_line(top, {"config", "--local", "--get", key}) == value) continue;
        if (const Result<std::string> set = git(top, {"config", "--local", "--replace-all", key, value}); !set)
            return set.error();
        changed = true;
    }
    if (changed) done.emplace_back("Gave this clone the diff and merge drivers. Every other clone needs them too.");
    return {};
}

Status prefer_text(const Path& top, std::vector<std::string>& done) {
    for (const std::string& path :
         git_paths(top, {"ls-files", "-z", "--cached", "--others", "--exclude-standard", ":(glob)**/project.godot"})) {
        Project project = find_project(top / path);
        if (project.is_starter || std::exchange(project.settings.text_maps, true)) continue;
        if (!project.problem.empty()) return Error{project.problem};
        if (Status saved = save_settings(project); !saved) return saved;
        done.push_back(
            fmt::format("Made text the encoding of new maps in {}. Commit it.", project.settings_file().string()));
    }
    return {};
}

}  // namespace

Result<std::vector<std::string>> set_up_git(const Path& folder, const Path& cli) {
    Result<std::string> top = git(folder, {"rev-parse", "--show-toplevel"});
    if (!top) return top.error();
    if (top->ends_with('\n')) top->pop_back();
    std::vector<std::string> done;
    Status status = add_drivers(*top, cli, done);
    if (status) status = add_attributes(*top, done);
    if (status)
        status = add_lines(Path(*top) / ".gitignore",
                           {"*.gtm*.bak", "*.GTM*.bak", "*.tdm*.bak", "*.TDM*.bak", "*.json*.bak"},
                           "Left out the maps' backups", done);
    if (status) status = prefer_text(*top, done);
    if (!status) return status.error();
    return done;
}

bool lacks_git_drivers(const Path& map_file) {
    const Path folder = folder_of(map_file);
    if (!git_line(folder, {"check-attr", "merge", "--", map_file.filename().string()}).ends_with(": trowel"))
        return false;
    const std::string driver = git_line(folder, {"config", "--get", "merge.trowel.driver"});
    const std::string converter = git_line(folder, {"config", "--get", "diff.trowel.textconv"});
    if (driver.empty() || converter.empty()) return true;
    // Trowel may have been moved since. A driver that someone wrote themselves is taken on trust.
    const size_t end = converter.find('\'', 1);
    std::error_code error;
    return converter.starts_with('\'') && end != converter.npos && converter.substr(end + 1) == converter_arguments &&
           !std::filesystem::exists(converter.substr(1, end - 1), error);
}

Result<std::string> committed_version(const Path& map_file) {
    const Path folder = folder_of(map_file);
    std::string version =
        git_line(folder, {"rev-parse", "--verify", "--quiet", "HEAD:./" + map_file.filename().string()});
    if (version.empty())
        if (const Result<std::string> top = git(folder, {"rev-parse", "--show-toplevel"}); !top) return top.error();
    return version;
}

Result<Map> committed_map(const Path& map_file, const std::string& version) {
    if (version.empty()) return Map();
    // With the filters, a map that is kept in Git LFS comes as itself.
    const Path folder = folder_of(map_file);
    const std::string name = map_file.filename().string(),
                      path = git_line(folder, {"rev-parse", "--show-prefix"}) + name;
    Result<std::string> bytes = git(folder, {"cat-file", "--filters", "--path=" + path, version});
    if (!bytes) return bytes.error();
    Result<LoadedMap> loaded = read_map(std::move(*bytes), name + " in the last commit");
    if (!loaded) return loaded.error();
    return std::move(loaded->map);
}

}  // namespace trowel
