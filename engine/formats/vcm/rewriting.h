#pragma once

// Changes to the text of VCM elements, each of which touches only the attributes that it must.

#include "engine/core/result.h"
#include "engine/formats/vcm/shapes.h"

namespace trowel::vcm {

template <glm::length_t Size>
void set_vector(ElementText& text, std::string_view name, const glm::vec<Size, double>& value,
                size_t child = ElementText::self) {
    text.set_numbers(name, {&value[0], Size}, child);
}

/// These take a box and one of its directions, or a rect or a tri, which has one side only.
void set_texture(ElementText& text, Convention convention, int side, const std::string& texture);
/// Nothing makes it automatic.
void set_region(ElementText& text, Convention convention, int side, const std::optional<Region>& region);
/// Nothing gives each side its own slot.
void set_all_textures(ElementText& text, const std::optional<std::string>& texture);
void set_deleted(ElementText& box, Convention convention, int side, bool deleted);

/// Gives a primitive these corners, in its bone's space: a box's as in Box::corner, else those of its first polygon.
/// `mirrored` says that they are a mirror image of the old ones. Fails if it cannot have that shape.
Status reshape(ElementText& text, Convention convention, std::span<const Vec3> corners, bool mirrored);

/// Makes `to_model` the place of a bone's children, as far as a bone can: it takes on no shear and no new mirror.
void place_bone(ElementText& bone, const Frame& outer, const Transform& to_model);

/// Elements that draw these polygons: a box if they are its six sides, else rects and tris. With `automatic`, boxes
/// and rects get automatic regions in place of the polygons' UVs.
std::vector<ElementText> elements_for(std::span<const Polygon> polygons, const Layout& layout, Convention convention,
                                      const std::string& indent, bool automatic);

/// A whole model, with a comment that says which convention it is written in.
std::string marked(std::string text, Spelling spelling, Convention convention);
/// A whole model that looks under `to` as `text` does under its own convention, and is marked so.
std::string converted(const std::string& text, Spelling spelling, Convention to);

}  // namespace trowel::vcm
