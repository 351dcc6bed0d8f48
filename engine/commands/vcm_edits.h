#pragma once

#include "engine/document/document.h"
#include "engine/formats/vcm/nodes.h"

namespace trowel {

/// Each face's side of its box, rect or tri gets `change` of its region. Nothing makes it automatic.
using RegionChange = std::function<std::optional<vcm::Region>(const vcm::Region&)>;
Result<Step> region_step(const Map& map, std::span<const FaceRef> faces, const RegionChange& change);
vcm::Region region_of(const Map& map, FaceRef face);

/// Changes the text of these bones or primitives.
Result<Step> element_step(const Map& map, std::span<const NodeRef> refs, std::string label,
                          const std::function<void(vcm::ElementText&)>& change);
/// Moves a bone's pivot, in map units, and leaves what it holds in place.
Step pivot_step(const Map& map, NodeRef bone, const Vec3& pivot);
/// An empty name takes the bone out of the skeleton. What it holds stays in place.
Step name_step(const Map& map, NodeRef bone, std::string_view name);
Step text_step(const Map& map, std::string text);
/// Puts the text into the spelling that `file` is named for. Fails if it has a syntax error.
Result<Step> spelling_step(const Map& map, const Path& file);

/// The selected objects in the `@` spelling, as they lie in the model.
Result<std::string> copy_elements(const Document& document);
Result<Step> paste_elements(const Document& document, std::string_view text);

/// A turn of each of some bones about its pivot, on the model's axes, as the game's animations make.
using Pose = std::map<NodeRef, Mat3>;
/// What each bone's rest position goes through.
std::map<NodeRef, Transform> posed_bones(const Map& map, const Pose& pose);
/// Committed, it makes the pose the model's rest. With `only_shown`, it leaves the text alone, for a preview.
Step pose_step(const Map& map, const Pose& pose, bool only_shown);

/// The selected objects of a level as a VCM file, with the low corner of their bounds at zero.
Result<Notes> export_selection_as_vcm(const Document& document, const Path& file);

}  // namespace trowel
