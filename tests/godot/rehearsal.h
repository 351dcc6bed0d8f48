#pragma once

#include "engine/core/text.h"
#include "tests/godot/godot.h"

namespace trowel::test {

/// A level with a floor, and a list of what to do and to expect in it, for one run of Godot. Places are in metres.
class Rehearsal : public GodotWorkshop {
public:
    using Outputs = std::vector<Output>;

    Rehearsal() { plain_box({-640, -32, -1280}, {9600, 0, 1280}); }

    NodeRef point(std::string_view classname, const std::string& name, const Vec3& place, Properties keys = {},
                  Outputs outputs = {}, const Vec3& angles = Vec3(0)) {
        keys["targetname"] = name;
        return add(document, Entity{Name(classname), place * 32.0, angles, std::move(keys), std::move(outputs)});
    }
    void logic(std::string_view classname, const std::string& name, Properties keys = {}, Outputs outputs = {}) {
        point(classname, name, Vec3(0), std::move(keys), std::move(outputs));
    }
    void brush(std::string_view classname, const std::string& name, const Vec3& centre, const Vec3& size,
               Properties keys = {}, Outputs outputs = {}) {
        plain_box((centre - size / 2.0) * 32.0, (centre + size / 2.0) * 32.0,
                  point(classname, name, Vec3(0), std::move(keys), std::move(outputs)));
    }

    // The steps of rehearse.gd.
    void wait(double seconds) { steps_.push_back({"wait", seconds}); }
    void put(const Vec3& feet, double yaw = 0) { steps_.push_back({"put", json_of(feet), yaw}); }
    void hold(const char* key, double seconds = 0.03) { steps_.push_back({"hold", key, seconds}); }
    void send(const std::string& target, const std::string& input, const std::string& parameter = "") {
        steps_.push_back({"send", target, input, parameter});
    }
    void expect(const std::string& node, const std::string& what, const Json& value, double within = 0.02,
                int line = __builtin_LINE()) {
        steps_.push_back({"read", node, what});
        expected_.push_back({node + " " + what, value, within, line});
    }
    void expect_ground(const Vec3& above, double height, int line = __builtin_LINE()) {
        steps_.push_back({"ray", json_of(above)});
        expected_.push_back({"the ground", height, 0.03, line});
    }

    /// Of the scene as it was last built, in the project or in a pack.
    void perform(const GodotOptions& options = {}) const {
        const Json request = {
            {"scene", "res://maps/level.tscn"}, {"walker", data_folder() / "godot/walker.gd"}, {"steps", steps_}};
        const Json readings = run_in_godot(folder / "", "rehearse.gd", request, options)["readings"];
        REQUIRE(readings.size() == expected_.size());
        for (size_t at = 0; at < readings.size(); ++at) {
            const auto& [what, value, within, line] = expected_[at];
            INFO("line " << line << ": " << what << " is " << readings[at].dump() << ", not " << value.dump());
            CHECK(agree(readings[at], value, within));
        }
    }

private:
    static bool agree(const Json& a, const Json& b, double within) {
        if (a.is_number() && b.is_number()) return std::abs(a.get<double>() - b.get<double>()) <= within;
        if (!a.is_array() || !b.is_array() || a.size() != b.size()) return a == b;
        for (size_t at = 0; at < a.size(); ++at)
            if (!agree(a[at], b[at], within)) return false;
        return true;
    }

    Json steps_ = Json::array();
    std::vector<std::tuple<std::string, Json, double, int>> expected_;
};

}  // namespace trowel::test
