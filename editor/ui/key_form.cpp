#include "editor/ui/key_form.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/model_picker.h"
#include "editor/ui/widget_log.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/map/links.h"
#include "engine/map/turning.h"
#include "engine/map/wiring.h"

namespace trowel {
namespace {

using Type = EntityKey::Type;

constexpr const char* browse_glyph = "\ue5d3";
constexpr ImU32 override_color = IM_COL32(120, 200, 255, 255);
constexpr float default_alpha = 0.62f;

std::vector<double> numbers_of(std::string_view text) {
    return key_numbers({{"", std::string(text)}}, "");
}

int number_count(const EntityKey& key) {
    switch (key.type) {
        case Type::integer:
        case Type::number: return 1;
        case Type::vector2: return 2;
        case Type::vector:
        case Type::angles: return 3;
        default: return 0;
    }
}

void merge(std::array<std::optional<double>, 3>& common, std::span<const double> numbers, bool is_first) {
    for (size_t k = 0; k < 3; ++k)
        if (const double own = k < numbers.size() ? numbers[k] : 0; is_first || common[k] != own)
            common[k] = is_first ? std::optional(own) : std::nullopt;
}

/// Starts a row. Three numbers need more of it than one.
void key_caption(const std::string& title, bool is_tight, ImU32 color) {
    const float start = ImGui::GetCursorPosX(), width = std::floor(ImGui::GetContentRegionAvail().x * 0.4f);
    const std::string shown = elided(title, width - px(4));
    ImGui::AlignTextToFramePadding();
    label(shown, color);
    ImGui::SameLine(start + (is_tight ? std::max(ImGui::GetItemRectSize().x + px(6), px(62)) : width));
}

}  // namespace

void Subjects::apply(const std::function<Result<Step>(const Document&)>& make, bool previews) {
    Document& document = editor.document();
    document.cancel_preview();
    previewing = false;
    editor.workspace.report(long_work("Setting keys", [&] {
        Result<Step> step = make(document);
        if (!step || !previews) return commit(document, std::move(step));
        document.preview(std::move(*step));
        previewing = true;
        return Status();
    }));
    editor.redraw_in(0);
}

void Subjects::change(const char* label, const std::function<void(Entity&)>& change) {
    apply([&](const Document& document) {
        return change_entities_step(document, entities, label, change, only_this_copy);
    });
}

void Subjects::follow(const NumberChange& change,
                      const std::function<void(const std::function<double(double)>&, bool)>& set) {
    const bool previews = change.kind == NumberChange::scrubbing;
    if (change.kind == NumberChange::none || (previews && scrubbed == change.value)) return;
    scrubbed = previews ? std::optional(change.value) : std::nullopt;
    if (change.kind == NumberChange::cancelled) return editor.document().cancel_preview();
    set([&](double old) { return change.kind == NumberChange::typed ? change.value : old + change.value; }, previews);
}

std::optional<std::string> Subjects::text_field(const char* id, const std::optional<std::string>& value, float width,
                                                const char* hint, bool multiline) {
    std::string text = value.value_or("");
    const std::string widget = std::string("##") + id;
    ImGui::SetNextItemWidth(width);
    if (multiline ? ImGui::InputTextMultiline(widget.c_str(), &text, {width, 2.4f * ImGui::GetFrameHeight()})
                  : ImGui::InputTextWithHint(widget.c_str(), value ? hint : "mixed", &text,
                                             ImGuiInputTextFlags_AutoSelectAll))
        typed = text;
    return ImGui::IsItemDeactivatedAfterEdit() && !escape_pressed() ? std::optional(typed) : std::nullopt;
}

std::vector<Suggestion> Subjects::targets() const {
    const Document& document = editor.document();
    const Map& map = document.map();
    const Wiring& wiring = document.wiring(map);
    std::vector<Suggestion> all;
    for (const std::string& name : wiring.names()) {
        const std::vector<NodeRef> holders = wiring.holders(name, 2);
        const Entity* entity = holders.size() == 1 ? map.node(holders[0]).as<Entity>() : nullptr;
        all.push_back({name, entity ? entity->classname.str() : holders.size() == 1 ? "in a prefab" : "several"});
    }
    all.insert(all.end(), {{"!self", "this entity"}, {"!activator", "who set it off"}, {"!player", "the player"}});
    return all;
}

void KeyForm::summarise() {
    const Map& map = editor_.document().map();
    const std::vector<NodeRef> refs = subjects_.entities.empty() ? std::vector{root} : subjects_.entities;
    rows_.clear();
    std::map<std::string, size_t, std::less<>> places;
    const auto add = [&](const EntityKey& key, bool declared) {
        if (check_key(key.name) && places.try_emplace(key.name, rows_.size()).second) rows_.push_back({key, declared});
    };
    if (refs[0] != root)
        add({.name = std::string(name_key),
             .type = Type::name,
             .label = "Name",
             .help = "What other entities call it. Their links follow a new name."},
            true);
    std::set<const EntityClass*> classes;
    for (const NodeRef ref : refs)
        if (const EntityClass& definition = class_of(map, ref); classes.insert(&definition).second)
            for (const EntityKey& key : definition.keys) add(key, true);
    all_points_ = refs[0] != root;
    for (const NodeRef ref : refs) {
        for (const auto& [key, value] : keys_of(map, ref))
            if (!places.contains(key))
                add({.name = key, .type = holds_name({}, key) ? Type::target : Type::text}, false);
        all_points_ &= !map.has_children(ref);
        if (!all_points_) continue;
        const Entity& entity = *map.node(ref).as<Entity>();
        const Vec3 angles = effective_angles(entity);
        merge(position_, {&entity.origin.x, 3}, ref == refs[0]);
        merge(rotation_, {&angles.x, 3}, ref == refs[0]);
    }
    for (const NodeRef ref : refs) {
        const Properties& keys = keys_of(map, ref);
        const EntityClass& definition = class_of(map, ref);
        for (Row& row : rows_) {
            const bool stored = keys.contains(row.key.name);
            if (!stored && row.declared && row.key.name != name_key && !definition.key(row.key.name)) continue;
            const std::string_view value = key_value(keys, definition, row.key.name);
            row.stored |= stored;
            if (row.holders++ > 0 && row.value == value) continue;
            row.value = row.holders == 1 ? std::optional(std::string(value)) : std::nullopt;
            if (number_count(row.key) > 0) merge(row.numbers, numbers_of(value), row.holders == 1);
        }
    }
    if (subjects_.entities.size() == 1)
        for (const std::string& key : overridden_keys(map, refs[0]))
            if (places.contains(key)) rows_[places[key]].overridden = true;
}

void KeyForm::set(const Row& row, const Rewrite& rewrite, bool previews, bool exactly) {
    const std::string& name = row.key.name;
    const auto change = [&](Properties& keys, const EntityClass& definition) {
        const bool is_known = keys.contains(name) || definition.key(name);
        if (!is_known && row.declared && name != name_key && !subjects_.entities.empty()) return;
        const std::optional<std::string> value =
            rewrite(is_known ? key_value(keys, definition, name) : row.key.fallback);
        !value    ? void(keys.erase(name))
        : exactly ? void(keys[name] = *value)
                  : store_key(keys, definition, name, *value);
    };
    subjects_.apply(
        [&](const Document& document) {
            return change_keys_step(document, subjects_.entities, change, subjects_.only_this_copy);
        },
        previews);
}

void KeyForm::set_to(const Row& row, const std::optional<std::string>& value, bool exactly) {
    set(row, [&](std::string_view) { return value; }, false, exactly);
}

void KeyForm::draw_text(const Row& row, float width, bool exactly, bool is_wrong) {
    const bool multiline = row.key.multiline || (row.value && row.value->find('\n') != std::string::npos);
    ImGui::PushStyleColor(ImGuiCol_Text, is_wrong ? theme::error : row.color());
    const std::optional<std::string> text = subjects_.text_field("value", row.value, width, "", multiline);
    ImGui::PopStyleColor();
    if (text) set_to(row, row.key.type == Type::name ? std::string(trim(*text)) : *text, exactly);
}

void KeyForm::draw_numbers(const Row& row, int count, float width) {
    const EntityKey& key = row.key;
    // What is not a number is shown as it is, so that it can be put right.
    if (row.value && !row.value->empty() && std::ssize(numbers_of(*row.value)) < count)
        return draw_text(row, width, false, true);
    const Document& document = editor_.document();
    double units = document.project().settings.units_per_meter;
    if (!subjects_.entities.empty())
        for (const Gizmo& gizmo : class_of(document.map(), subjects_.entities[0]).gizmos)
            if (gizmo.key == key.name) units /= gizmo.scale;
    const double usual = std::abs(parse_number(key.fallback).value_or(0));
    const double step = key.step > 0 ? key.step : key.type != Type::number || usual > 20 ? 1 : 0.1;
    for (int part = 0; part < count; ++part) {
        if (part > 0) ImGui::SameLine(0, px(field_gap));
        // A default fades, on a field that does not.
        const ImVec2 min = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddRectFilled(min, min + ImVec2(share_of(width, count), ImGui::GetFrameHeight()),
                                                  theme::field, ImGui::GetStyle().FrameRounding);
        ImGui::PushStyleVar(ImGuiStyleVar_Alpha, row.stored ? 1 : default_alpha);
        const NumberChange change =
            number_field(std::array{"x", "y", "z"}[part], row.numbers[part], share_of(width, count), step, units,
                         count > 1 ? theme::axis_color(part) : 0);
        ImGui::PopStyleVar();
        subjects_.follow(change, [&](const auto& renumber, bool previews) {
            const auto rewrite = [&](std::string_view old) {
                std::vector<double> numbers = numbers_of(old);
                numbers.resize(std::max<size_t>(numbers.size(), count));
                numbers[part] = std::max(key.min, std::min(renumber(numbers[part]), key.max));
                if (key.type == Type::integer) numbers[part] = std::round(numbers[part]);
                std::string text;
                for (const double number : numbers) text += (text.empty() ? "" : " ") + key_text({number});
                return text;
            };
            set(row, rewrite, previews);
        });
    }
}

void KeyForm::draw_choices(const Row& row, float width) {
    const std::vector<KeyChoice>& choices = row.key.choices;
    const auto chosen = std::ranges::find(choices, row.value.value_or(""), &KeyChoice::value);
    const auto list = [&] {
        std::vector<Suggestion> all;
        all.reserve(choices.size());
        for (const KeyChoice& choice : choices) all.push_back({choice.value, choice.value, choice.help, choice.label});
        return all;
    };
    const std::string text = !row.value                                         ? "mixed"
                             : chosen == choices.end() || chosen->label.empty() ? *row.value
                                                                                : chosen->label;
    if (const auto value =
            completing_field("choice", elided(text, width - px(30)) + " " + icon::expanded, width, row.color(), list))
        set_to(row, value);
}

void KeyForm::draw_flags(const Row& row) {
    const auto bits_of = [](std::string_view text) {
        return static_cast<int64_t>(std::clamp(parse_number(trim(text)).value_or(0), -1e18, 1e18));
    };
    const Map& map = editor_.document().map();
    int64_t everywhere = row.value ? bits_of(*row.value) : -1, anywhere = row.value ? everywhere : 0;
    for (const NodeRef ref : row.value ? std::span<const NodeRef>() : subjects_.entities) {
        const int64_t bits = bits_of(key_value(keys_of(map, ref), class_of(map, ref), row.key.name));
        everywhere &= bits;
        anywhere |= bits;
    }
    for (const KeyChoice& choice : row.key.choices) {
        const int64_t bit = bits_of(choice.value);
        // Two bits of which one is set are what makes the box show as mixed.
        int state = (anywhere & bit ? 1 : 0) | (everywhere & bit ? 2 : 0);
        if (ImGui::CheckboxFlags((choice.label + "##" + choice.value).c_str(), &state, 3))
            set(row, [&](std::string_view old) {
                return std::to_string(state != 0 ? bits_of(old) | bit : bits_of(old) & ~bit);
            });
    }
}

void KeyForm::draw_color(const Row& row, float width) {
    const Properties text = {{"", row.value.value_or("")}};
    const bool is_fraction = row.key.type == Type::color1;
    const glm::vec3 parts = key_vector(text, "", Vec3(1));
    // Parts up to 255 are taken in any colour key.
    const glm::vec3 color = is_fraction && std::max({parts.r, parts.g, parts.b}) <= 1
                                ? parts
                                : glm::vec3(key_color(text, "", glm::vec3(1)));
    const float side = ImGui::GetFrameHeight();
    if (ImGui::ColorButton("Choose a colour", {color.r, color.g, color.b, 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, {side, side})) {
        color_ = color;
        color_changed_ = false;
        ImGui::OpenPopup("colour");
    }
    if (ImGui::BeginPopup("colour")) {
        ImGui::SetNextItemWidth(px(200));
        const bool moved = ImGui::ColorPicker3(
            "##picker", &color_.x,
            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_DisplayHex);
        const bool held = ImGui::IsAnyItemActive();
        const auto rewrite = [&](std::string_view old) {
            std::string value = is_fraction ? fmt::format("{:.3f} {:.3f} {:.3f}", color_.r, color_.g, color_.b)
                                            : key_text(glm::round(Vec3(color_) * 255.0));
            // A fourth number is an alpha, or a brightness.
            if (const std::vector<double> numbers = numbers_of(old); numbers.size() > 3)
                value += " " + key_text({numbers[3]});
            return value;
        };
        if (moved || (color_changed_ && !held)) set(row, rewrite, held);
        color_changed_ = held && (moved || color_changed_);
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, px(field_gap));
    draw_text(row, width - side - px(field_gap));
}

void KeyForm::draw_file(const Row& row, float width) {
    draw_text(row, width - ImGui::GetFrameHeight() - px(2));
    ImGui::SameLine(0, 0);
    const bool browses = icon_button(browse_glyph);
    name_last_widget("Choose " + row.key.name);
    if (row.key.type == Type::model) {
        if (browses) ImGui::OpenPopup("models");
        if (std::string path = row.value.value_or(""); model_picker(editor_, "models", path)) set_to(row, path);
    } else if (browses) {
        FileRequest request{"Choose " + row.key.name, "Choose", {".ogg", ".wav", ".mp3"}};
        if (row.key.type != Type::sound)
            request.extensions = {".tscn", ".scn", ".tres", ".res", ".png", ".jpg",
                                  ".webp", ".exr", ".hdr",  ".glb", ".gltf"};
        request.folder = editor_.document().project().root;
        editor_.choose_file(request, [this, row](const Path& file) {
            const std::string path = editor_.document().project().resource_path(file);
            path.empty() ? editor_.workspace.say("That file is outside the Godot project. Copy it in first.", true)
                         : set_to(row, path);
        });
    }
}

void KeyForm::draw_control(const Row& row, float width) {
    const Document& document = editor_.document();
    if (const int count = number_count(row.key)) return draw_numbers(row, count, width);
    switch (row.key.type) {
        case Type::boolean: {
            int state = !row.value ? 1 : key_flag({{"", *row.value}}, "", false) ? 3 : 0;
            ImGui::PushStyleColor(ImGuiCol_CheckMark, row.stored ? theme::accent : theme::muted);
            if (ImGui::CheckboxFlags("##value", &state, 3)) set_to(row, state != 0 ? "1" : "0");
            return ImGui::PopStyleColor();
        }
        case Type::choices: return draw_choices(row, width);
        case Type::flags: return draw_flags(row);
        case Type::color255:
        case Type::color1: return draw_color(row, width);
        case Type::model:
        case Type::sound:
        case Type::resource: return draw_file(row, width);
        case Type::material:
            if (const auto chosen =
                    materials_.draw("##material", Name(row.value.value_or("")), row.value ? "None" : "mixed", width))
                set_to(row, chosen->str());
            return;
        case Type::target: {
            const bool is_broken =
                row.value && !row.value->empty() && document.wiring(document.map()).is_broken(*row.value);
            const auto list = [&] { return subjects_.targets(); };
            if (const auto target = completing_field("target", row.value.value_or("mixed"), width,
                                                     is_broken ? theme::error : row.color(), list))
                set_to(row, target);
            return;
        }
        default: return draw_text(row, width);
    }
}

void KeyForm::draw_row(const Row& row, bool raw) {
    const EntityKey& key = row.key;
    const std::string& title = raw || key.label.empty() ? key.name : key.label;
    const float end = ImGui::GetContentRegionMax().x - px(20);
    ImGui::PushID(key.name.c_str());
    key_caption(title, !raw && number_count(key) == 3,
                row.overridden ? override_color
                : row.stored   ? theme::text
                               : theme::muted);
    tooltip(title, title == key.name ? "" : key.name,
            trim(key.help + (key.fallback.empty() ? "" : "\nDefault: " + key.fallback) +
                 (row.declared ? "" : "\nIts class does not have this key.") +
                 (row.overridden ? "\nIt differs in a linked copy." : "")));
    ImGui::BeginDisabled(key.read_only && !raw);
    ImGui::BeginGroup();
    const float width = std::max(end - ImGui::GetCursorPosX(), px(40));
    raw ? draw_text(row, width, true) : draw_control(row, width);
    ImGui::EndGroup();
    list_widget(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), "value of " + key.name);
    ImGui::EndDisabled();
    if (row.stored) {
        const bool resets = row.declared && !raw;
        ImGui::SameLine(end);
        ImGui::PushStyleColor(ImGuiCol_Button, 0);
        ImGui::PushStyleColor(ImGuiCol_Text, theme::muted);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
        if (ImGui::Button(resets ? icon::reset : icon::remove, {px(20), 0})) set_to(row, std::nullopt);
        ImGui::PopStyleVar();
        ImGui::PopStyleColor(2);
        tooltip((resets ? "Reset " : "Remove ") + key.name);
    }
    ImGui::PopID();
}

void KeyForm::draw_place(const char* title, const Numbers& numbers, bool is_rotation) {
    ImGui::PushID(title);
    key_caption(title, true, theme::text);
    tooltip(title, {}, is_rotation ? "Pitch, yaw and roll, in degrees." : "Of its origin, in map units.");
    const float width = share_of(ImGui::GetContentRegionAvail().x - px(20), 3);
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine(0, px(field_gap));
        const NumberChange change =
            number_field(std::array{"x", "y", "z"}[axis], numbers[axis], width, 1,
                         editor_.document().project().settings.units_per_meter, theme::axis_color(axis));
        name_last_widget(fmt::format("{} {}", title, "XYZ"[axis]));
        subjects_.follow(change, [&](const auto& renumber, bool previews) {
            const auto place = [&](Entity& entity) {
                Vec3 value = is_rotation ? effective_angles(entity) : entity.origin;
                value[axis] = renumber(value[axis]);
                is_rotation ? set_angles(entity, value) : void(entity.origin = value);
            };
            // Linked copies may differ in their keys, but not in where things are.
            subjects_.apply(
                [&](const Document& document) {
                    return change_entities_step(document, subjects_.entities, is_rotation ? "Rotate" : "Move", place);
                },
                previews);
        });
    }
    ImGui::PopID();
}

void KeyForm::draw() {
    for (const Row& row : rows_) {
        const std::string& name = row.key.name;
        const bool is_in_rotation = all_points_ && (name == "angle" || name == "angles" || name == "mangle");
        if (!is_in_rotation && !name.starts_with("trowel_")) draw_row(row, false);
        if (name != name_key || !all_points_) continue;
        draw_place("Position", position_, false);
        draw_place("Rotation", rotation_, true);
    }
}

void KeyForm::draw_raw() {
    for (const Row& row : rows_)
        if (row.stored) draw_row(row, true);
    const float width = ImGui::GetContentRegionAvail().x;
    bool adds = false;
    for (const auto& [hint, text] : {std::pair("New key", &new_key_), std::pair("Value", &new_value_)}) {
        ImGui::SetNextItemWidth(text == &new_key_ ? std::floor(width * 0.4f) - px(field_gap)
                                                  : ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(2));
        adds |= ImGui::InputTextWithHint(fmt::format("##{}", hint).c_str(), hint, text,
                                         ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::SameLine(0, text == &new_key_ ? px(field_gap) : 0);
    }
    adds |= icon_button(icon::plus);
    tooltip("Add the key");
    if (!adds) return;
    const Row row{{.name = std::string(trim(new_key_))}};
    if (const Status valid = check_key(row.key.name); !valid) return editor_.workspace.report(valid);
    set_to(row, new_value_, true);
    new_key_ = new_value_ = "";
}

}  // namespace trowel
