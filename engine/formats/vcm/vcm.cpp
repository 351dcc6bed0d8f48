#include "engine/formats/vcm/vcm.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/core/limits.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/vcm/pack.h"
#include "engine/geometry/polygons.h"

namespace trowel::vcm {
namespace {

constexpr size_t most_findings = 200;
constexpr std::string_view convention_mark = "box sides: ";

class Builder {
public:
    Builder(Contents& contents, std::vector<Remark>& remarks) : contents_(contents), remarks_(remarks) {}

    void add_children(const Element& parent, const Frame& frame, int owner) {
        for (const Element& element : parent.children) {
            ElementReader reader(element, contents_.convention, &remarks_);
            if (reader.is_primitive()) {
                add_primitive(element, reader.polygons(frame), reader, owner);
            } else if (element.name != "bone") {
                warn(element, fmt::format("the game ignores a {} here", element.name));
            } else if (const BoneShape bone = reader.bone(); !reader.failed()) {
                add_children(element, bone.within(frame),
                             bone.name.empty() ? owner : add_bone(element, bone, frame, owner));
            }
        }
    }

    /// Exporters for 0.31 wrote regions backward on the sides that it mirrored, and not on the others.
    bool looks_old() const {
        const auto mostly_backward = [&](int side) { return 2 * backward_[side] > regions_[side]; };
        return mostly_backward(1) + mostly_backward(2) + mostly_backward(3) >= 2 &&
               !(mostly_backward(0) && mostly_backward(4) && mostly_backward(5));
    }

private:
    void warn(const Element& element, std::string what) { remarks_.push_back({element.begin, false, std::move(what)}); }

    int add_bone(const Element& element, const BoneShape& bone, const Frame& frame, int parent) {
        if (!names_.insert(bone.name).second)
            warn(element,
                 fmt::format("another bone is called {}, and the game draws only one of them", excerpt(bone.name)));
        if (frame.handed_down.translation != Vec3(0))
            warn(element, "the game applies the move of an unnamed bone around this named one twice");
        contents_.bones.push_back({bone.name, parent, bone.within(frame).pivot});
        return static_cast<int>(contents_.bones.size()) - 1;
    }

    void add_primitive(const Element& element, std::vector<Polygon> polygons, const ElementReader& reader, int owner) {
        if (reader.failed()) return;
        ++(element.name == "box" ? contents_.boxes : element.name == "rect" ? contents_.rects : contents_.tris);
        if (element.name == "box") {
            for (const Element& part : element.children) {
                if (!part.find("region")) continue;
                for (const int side : listed_sides(part.find("tags"), Convention::v0_32)) {
                    ++regions_[side];
                    backward_[side] += polygons[side].uvs[0].x > polygons[side].uvs[1].x;
                }
            }
        }
        bool overflows = false;
        for (size_t slot = 0; slot < polygons.size(); ++slot) {
            const std::array<SideFacts, 6>& sides = sides_in(contents_.convention);
            Polygon& polygon =
                polygons[element.name == "box" ? std::ranges::find(sides, slot, &SideFacts::slot) - sides.begin()
                                               : slot];
            if (polygon.deleted) continue;
            for (const Vec2& uv : polygon.uvs) overflows |= glm::distance(uv, glm::clamp(uv, 0.0, 1.0)) > 1e-4;
            contents_.bones[owner].polygons.push_back(std::move(polygon));
        }
        if (overflows) warn(element, "a region reaches past its image, where the game may show other textures");
    }

    Contents& contents_;
    std::vector<Remark>& remarks_;
    std::set<std::string> names_{"root"};
    std::array<size_t, 6> regions_{}, backward_{};
};

/// By texture and shading, in order of first use.
void group(std::vector<Polygon>& polygons) {
    std::map<std::pair<std::string_view, bool>, size_t> ranks;
    std::vector<std::pair<size_t, size_t>> order(polygons.size());
    for (size_t k = 0; k < polygons.size(); ++k)
        order[k] = {ranks.try_emplace({polygons[k].texture, polygons[k].shading}, ranks.size()).first->second, k};
    std::ranges::sort(order);
    std::vector<Polygon> grouped;
    grouped.reserve(order.size());
    for (const auto& [rank, index] : order) grouped.push_back(std::move(polygons[index]));
    polygons = std::move(grouped);
}

/// Of too many, the errors are kept first.
std::vector<Finding> findings_from(std::vector<Remark> remarks, std::string_view text) {
    if (remarks.size() > most_findings) {
        std::ranges::stable_partition(remarks, &Remark::is_error);
        remarks[most_findings] = {text.size(), false,
                                  fmt::format("{} more are not listed", remarks.size() - most_findings)};
        remarks.resize(most_findings + 1);
    }
    std::ranges::stable_sort(remarks, {}, &Remark::at);
    std::vector<Finding> findings;
    Position position;
    size_t reached = 0;
    for (Remark& remark : remarks) {
        position = position_after(text.substr(reached, remark.at - reached), position);
        reached = remark.at;
        findings.push_back({position, remark.is_error, std::move(remark.text)});
    }
    return findings;
}

}  // namespace

std::string Finding::placed() const {
    return fmt::format("line {}, column {}: {}", position.line, position.column, text);
}

bool is_model_file(const Path& file) {
    return extension_of(file) == ".vcm" || extension_of(file) == ".xml";
}

Spelling spelling_of(const Path& file) {
    return extension_of(file) == ".xml" ? Spelling::xml : Spelling::at_signs;
}

std::string_view version_of(Convention convention) {
    return convention == Convention::v0_31 ? "0.31" : "0.32";
}

std::string convention_comment(Convention convention, Spelling spelling) {
    return comment_of(fmt::format("{}{}", convention_mark, version_of(convention)), spelling);
}

std::optional<std::pair<Convention, Comment>> stated_convention(std::string_view text, const Syntax& syntax) {
    for (const Comment& comment : syntax.comments) {
        const std::string_view words = comment_words(text.substr(comment.begin, comment.end - comment.begin));
        for (const Convention convention : {Convention::v0_31, Convention::v0_32})
            if (words.starts_with(convention_mark) && words.substr(convention_mark.size()) == version_of(convention))
                return std::pair(convention, comment);
    }
    return std::nullopt;
}

Contents read(std::string_view text, Spelling spelling, std::optional<Convention> convention) {
    Syntax syntax = parse(text, spelling);
    if (const auto stated = stated_convention(text, syntax)) convention = stated->first;
    Contents contents{.bones = {{"root"}},
                      .convention = convention.value_or(Convention::v0_32),
                      .is_unreadable = syntax.failure.has_value()};
    if (syntax.failure) syntax.remarks = {*syntax.failure};
    Builder builder(contents, syntax.remarks);
    builder.add_children(syntax.top, {}, 0);
    contents.looks_old = !convention && builder.looks_old();
    for (Bone& bone : contents.bones) group(bone.polygons);
    contents.findings = findings_from(std::move(syntax.remarks), text);
    return contents;
}

Notes notes_on(const Contents& contents) {
    Notes notes;
    if (contents.looks_old)
        notes.push_back({Note::Kind::converted, "its box sides look made for VoxelCore 0.31, but are read as 0.32"});
    for (const Finding& finding : contents.findings)
        notes.push_back({finding.is_error ? Note::Kind::unreadable : Note::Kind::skipped, finding.placed()});
    return notes;
}

Result<std::string> load_text(const Path& file) {
    Result<std::string> bytes = read_file_up_to(file, limits::vcm_mebibytes);
    const bool is_utf16 = bytes && (bytes->starts_with("\xFF\xFE") || bytes->starts_with("\xFE\xFF"));
    return is_utf16 ? read_text_file(file, limits::vcm_mebibytes) : bytes;
}

Model to_model(const Contents& contents, const Path& file, std::vector<size_t>* bones) {
    const Pack pack(file);
    Model model;
    std::map<std::pair<std::string_view, bool>, uint32_t> materials;
    for (const Bone& bone : contents.bones) {
        for (const Polygon& polygon : bone.polygons) {
            const auto [material, is_new] = materials.try_emplace({polygon.texture, polygon.shading}, materials.size());
            if (is_new)
                model.materials.push_back({.name = as_utf8(polygon.texture),
                                           .image = pack.image(polygon.texture),
                                           .cut_out = true,
                                           .unshaded = !polygon.shading,
                                           .nearest = true});
            if (&polygon == bone.polygons.data() || model.parts.back().material != material->second)
                model.parts.push_back({.node = as_utf8(bone.name), .material = material->second});
            if (bones) bones->resize(model.parts.size(), &bone - contents.bones.data());
            ModelPart& part = model.parts.back();
            const auto first = static_cast<uint32_t>(part.vertices.size());
            const Vec3 normal = has_area(polygon.normal) ? glm::normalize(polygon.normal) : unit_axis(up_axis);
            for (int k = 0; k < polygon.count; ++k) {
                part.vertices.push_back({polygon.corners[k], normal, {polygon.uvs[k].x, 1 - polygon.uvs[k].y}});
                model.bounds.add(polygon.corners[k]);
                if (k >= 2) part.indices.insert(part.indices.end(), {first, first + k - 1, first + k});
            }
        }
    }
    return model;
}

Result<Model> load_model(const Path& file) {
    const Result<std::string> text = load_text(file);
    if (!text) return text.error();
    const Contents contents = read(*text, spelling_of(file));
    if (contents.is_unreadable) return Error{fmt::format("{}: {}", file.string(), contents.findings[0].placed())};
    Model model = to_model(contents, file);
    for (const Finding& finding : contents.findings)
        if (finding.is_error) model.left_out.push_back("an element is left out: " + finding.placed());
    return model;
}

}  // namespace trowel::vcm
