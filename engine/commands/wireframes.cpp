#include "engine/commands/wireframes.h"

#include "engine/commands/command.h"

namespace trowel {
namespace {

using Point = WireframeEdit::Point;

/// Commands take the file's own coordinates.
Point point_in(const Args& args, std::string_view name) {
    return grid_point(args.get<Vec3>(name) * Vec3(1, 1, -1));
}

/// On the file's axes.
Vec3 center_of(std::span<const Point> points) {
    Box box;
    for (const Point& point : points) box.add(Vec3(point));
    return box.center();
}

/// Moves the chosen points or, with none, all of them.
void transform_points(WireframeEdit& edit, const std::function<Vec3(const Vec3& point, const Vec3& center)>& place) {
    const bool whole = edit.chosen.empty();
    if (whole) edit.choose(edit.wireframe.points);
    const Vec3 center = center_of(edit.chosen);
    edit.move([&](const Point& point) { return grid_point(place(Vec3(point), center) * Vec3(1, 1, -1)); });
    if (whole) edit.choose({});
}

Status connect_chosen(WireframeEdit& edit, const Args& args) {
    if (args.contains("from") != args.contains("to")) return Error{R"(Give both "from" and "to", or neither.)"};
    const std::vector<Point> chain =
        args.contains("to") ? std::vector{point_in(args, "from"), point_in(args, "to")} : edit.chosen;
    if (chain.size() < 2) return Error{"Select two points or more, with Ctrl+click."};
    for (size_t k = 1; k < chain.size(); ++k) edit.connect(chain[k - 1], chain[k]);
    return {};
}

Status split_chosen(WireframeEdit& edit, const Args&) {
    std::vector<Point> middles;
    for (const auto& line : edit.chosen_lines()) {
        const Point middle = (line[0] + line[1]) / 2;
        if (middle == line[0] || middle == line[1]) continue;
        edit.split(line, middle);
        middles.push_back(middle);
    }
    if (middles.empty()) return Error{"Select a line that is long enough to split."};
    edit.choose(std::move(middles));
    return {};
}

Status set_description(WireframeEdit& edit, const Args& args) {
    for (const auto& [key, value] : args) edit.wireframe.set_meta(key, std::get<std::string>(value));
    return edit.wireframe.meta_text("name").empty() ? Error{"A wireframe needs a name."} : Status();
}

}  // namespace

void add_wireframe_commands(CommandTable& table) {
    const auto add = [&](Command command, auto change) {
        if (!command.params.empty() && !asks_first(command) && command.keys.empty()) {
            command.menu.clear();
        } else if (command.menu.empty()) {
            command.menu = "Model";
        }
        command.documents = wireframe_document;
        command.run = [label = command.label, change](Document& document, const Args& args) -> Status {
            WireframeEdit edit(document.map(), document.selection());
            if constexpr (std::is_void_v<decltype(change(edit, args))>) {
                change(edit, args);
            } else if (Status changed = change(edit, args); !changed) {
                return changed;
            }
            return commit(document, edit.finish(label));
        };
        table.add(std::move(command));
    };
    add({.id = "wire.select_all",
         .label = "Select All Points",
         .help = "Selects every point of a wireframe.",
         .menu = "Select",
         .keys = {"Ctrl+A"}},
        [](WireframeEdit& edit, const Args&) { edit.choose(edit.wireframe.points); });
    add({.id = "wire.select",
         .label = "Select Points in a Box",
         .help = "Selects a wireframe's points from one corner to another.",
         .menu = "Select",
         .params = {{"min", Vec3(0)}, {"max", Vec3(0)}}},
        [](WireframeEdit& edit, const Args& args) {
            std::vector<Point> inside = edit.wireframe.points;
            const Box box{args.get<Vec3>("min"), args.get<Vec3>("max")};
            std::erase_if(inside, [&](const Point& point) { return !box.touches({Vec3(point), Vec3(point)}); });
            edit.choose(std::move(inside));
        });
    add({.id = "wire.add",
         .label = "Add Point",
         .help = "Adds a point to a wireframe and selects it.",
         .params = {{"at", Vec3(0)}}},
        [](WireframeEdit& edit, const Args& args) {
            edit.add(point_in(args, "at")), edit.choose({point_in(args, "at")});
        });
    add({.id = "wire.connect",
         .label = "Connect",
         .help = "Joins the selected points in the order that they were chosen, or two given places.",
         .keys = {"J"},
         .params = {{"from", Vec3(0), true}, {"to", Vec3(0), true}}},
        connect_chosen);
    add({.id = "wire.split",
         .label = "Split",
         .help = "Adds a point in the middle of each selected line.",
         .keys = {"K"},
         .needs = Needs::objects},
        split_chosen);
    add({.id = "wire.merge",
         .label = "Merge",
         .help = "Makes the selected points one, in their middle.",
         .keys = {"M"},
         .needs = Needs::objects},
        [](WireframeEdit& edit, const Args&) {
            transform_points(edit, [](const Vec3&, const Vec3& center) { return center; });
        });
    add({.id = "wire.delete",
         .label = "Delete",
         .help = "Removes the selected lines, or the selected points with their lines.",
         .keys = {"Delete", "Backspace"},
         .needs = Needs::objects},
        [](WireframeEdit& edit, const Args&) { edit.remove_chosen(); });
    add({.id = "wire.move",
         .label = "Move Points",
         .help = "Moves the selected points, or with none the whole wireframe.",
         .starts_section = true,
         .params = {{"by", Vec3(0)}}},
        [](WireframeEdit& edit, const Args& args) {
            transform_points(edit, [&](const Vec3& point, const Vec3&) { return point + args.get<Vec3>("by"); });
        });
    add({.id = "wire.scale",
         .label = "Scale Points",
         .help = "Scales the selected points, or with none the whole wireframe, about their middle.",
         .params = {{"by", Vec3(1)}}},
        [](WireframeEdit& edit, const Args& args) {
            transform_points(edit, [&](const Vec3& point, const Vec3& center) {
                return center + (point - center) * args.get<Vec3>("by");
            });
        });
    add({.id = "wire.center",
         .label = "Centre",
         .help = "Puts the wireframe's middle on the origin, which the device turns it about."},
        [](WireframeEdit& edit, const Args&) {
            edit.choose({});
            transform_points(edit, [](const Vec3& point, const Vec3& center) { return point - glm::trunc(center); });
        });
    add({.id = "wire.symmetry",
         .label = "X Symmetry",
         .help = "Mirrors each edit of a wireframe from left to right.",
         .starts_section = true,
         .checked =
             [](const Document& document) {
                 return wireframe_of(document.map()) && wireframe_of(document.map())->is_mirrored();
             }},
        [](WireframeEdit& edit, const Args&) {
            edit.wireframe.set_meta("symmetry", edit.wireframe.is_mirrored() ? "none" : "x");
        });
    add({.id = "wire.mirror",
         .label = "Complete the Mirror",
         .help = "Gives every point and line a twin on the other side, and turns symmetry on."},
        [](WireframeEdit& edit, const Args&) { edit.complete_mirror(); });
    add({.id = "wire.clean", .label = "Clean Up", .help = "Removes repeated lines, and points that are on no line."},
        [](WireframeEdit& edit, const Args&) { edit.clean(); });
    add({.id = "wire.describe",
         .label = "Describe",
         .help = "Sets a wireframe's name, author or licence.",
         .params = {{"name", std::string(), true}, {"author", std::string(), true}, {"license", std::string(), true}}},
        set_description);
}

}  // namespace trowel
