#pragma once

#include "engine/document/document.h"
#include "engine/project/wireframe_document.h"

namespace trowel {

/// An edit of a wireframe in the making, with what is selected. While the model is mirrored, whatever is done on one
/// side is done on the other. Points at one place count as one.
class WireframeEdit {
public:
    using Point = glm::ivec3;
    using Segment = std::array<Point, 2>;

    /// `map` must show a wireframe, and outlive this.
    WireframeEdit(const Map& map, const Selection& selection);

    bool has(const Point& point) const;
    bool is_chosen(const Point& point) const { return std::ranges::count(chosen, point) > 0; }
    Segment ends_of(const Wireframe::Line& line) const {
        return {wireframe.points[line[0]], wireframe.points[line[1]]};
    }
    /// The lines that were picked themselves, or if none was, those between chosen points.
    std::vector<Segment> chosen_lines() const;
    void choose(std::vector<Point> points, std::vector<Segment> lines = {});

    void add(const Point& point);
    /// Adds the ends too, if they are new.
    void connect(const Point& from, const Point& to);
    void split(const Segment& line, const Point& at);
    /// Takes each chosen point where `place` says, and merges it with any that is there. Of two chosen twins, the one
    /// on the side of `lead` decides. The mirror's own points stay on it.
    void move(const std::function<Point(const Point&)>& place, int lead = 1);
    void remove_chosen();
    /// Adds what is missing for the left to mirror the right.
    void complete_mirror();
    /// Removes repeated lines and points on no line.
    void clean();

    /// Fails if the result is past the format's limits.
    Result<Step> finish(std::string label) const;
    Selection selection() const;

    Wireframe wireframe;
    std::vector<Point> chosen;  ///< In the order that they were chosen.
    std::vector<Segment> picked_lines;

private:
    uint32_t index_of(const Point& point);
    /// Calls `act` with 1 on each axis, and again with X at -1 if the model is mirrored.
    void on_both_sides(const std::function<void(const Point& side)>& act) const;
    void remove_line(const Segment& line);
    void remove_point(uint32_t index);
    void remove_repeats();

    const Map& map_;
};

}  // namespace trowel
