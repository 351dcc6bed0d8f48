#pragma once

#include <map>
#include <unordered_map>

#include "engine/map/node.h"

namespace trowel {

/// What a map says about one material. Every face with that material follows it.
struct TextureSettings {
    bool bake = true;
    bool casts = true;
    double texel_scale = 1;
    std::optional<Vec2> size;       ///< Map units a repeat, in place of the material's own.
    bool world_projection = false;  ///< Brush faces disregard their own projection.
    UnknownKeys unknown;
};

struct Bookmark {
    Vec3 position{0};
    double yaw = 0;  ///< Radians.
    double pitch = 0;
    UnknownKeys unknown;
};

/// What the last bake was asked for. An empty or unknown name, or a texel size of 0, means the default.
struct BakeSettings {
    std::string quality;
    double texel_size = 0;
    double softness = 0;
    std::string backend;
    UnknownKeys unknown;
};

/// A chunk of the binary container that Trowel does not use, exactly as stored.
struct UnknownChunk {
    std::string tag;
    uint32_t flags = 0;
    uint32_t raw_size = 0;
    std::string stored;
};

/// The remains of a brush after carving, which another editor worked out. True only while `basis` still matches.
struct Cut {
    uint64_t basis = 0;
    std::string value;
};

/// Bulky parts of a file that only saving looks at.
struct Attachments {
    UnknownKeys light_map;  ///< Its keys in the container's types; empty without a bake.
    std::vector<UnknownChunk> chunks;
    std::unordered_map<NodeId, Cut> cuts;
};

inline constexpr std::string_view godottrench_format = "godottrench-map";
inline constexpr std::string_view trenchdot_format = "trenchdot-map";

class ModelValue;

/// Bits, so that a command or a panel can serve several.
enum DocumentKind : uint8_t { map_document = 1, vcm_document = 2, wireframe_document = 4 };

/// Everything in a map besides its nodes.
struct MapHeader {
    std::string format{godottrench_format};
    Properties properties;                      ///< Worldspawn's keys.
    std::map<std::string, Bookmark> bookmarks;  ///< By "1" to "9".
    std::map<Name, TextureSettings> textures;
    std::optional<Box> cordon;  ///< The work area. While it is enabled, the editor hides what lies wholly outside.
    bool cordon_enabled = false;
    std::optional<BakeSettings> bake;
    UnknownKeys unknown_in_editor;
    UnknownKeys unknown;
    std::shared_ptr<const Attachments> attachments = std::make_shared<Attachments>();
    std::shared_ptr<const ModelValue> model;  ///< Null unless the map only shows a model file.

    std::optional<Box> active_cordon() const { return cordon_enabled ? cordon : std::nullopt; }
    const TextureSettings* settings_of(Name material) const {
        const auto found = textures.find(material);
        return found == textures.end() ? nullptr : &found->second;
    }
};

}  // namespace trowel
