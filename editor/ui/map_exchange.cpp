#include "editor/ui/map_exchange.h"

#include <fmt/format.h>

#include "engine/commands/importing.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/export/any_format.h"
#include "engine/project/model_file.h"
#include "engine/project/named_files.h"
#include "engine/project/wad_textures.h"

namespace trowel {
namespace {

bool is_attachment(const Path& file) {
    return extension_of(file) == ".wad" || extension_of(file) == ".fgd";
}

std::string headline(const Path& file, std::string_view dialect, const Map& map) {
    size_t brushes = 0, entities = 0, meshes = 0, faces = 0;
    map.for_each_below(root, [&](NodeRef ref) {
        brushes += map.kind(ref) == NodeKind::brush;
        entities += map.kind(ref) == NodeKind::entity;
        if (map.kind(ref) == NodeKind::mesh) ++meshes, faces += map.node(ref).polygons()->faces.size();
    });
    if (is_model_file(file))
        return fmt::format("Imported {}: {} with {}.", file.filename().string(), counted(meshes, "mesh", "meshes"),
                           counted(faces, "face"));
    return fmt::format("Imported {}{}: {} and {}.", file.filename().string(),
                       dialect.empty() ? "" : fmt::format(" ({})", dialect), counted(brushes, "brush", "brushes"),
                       counted(entities, "entity", "entities"));
}

}  // namespace

void MapExchange::add_to_editor() {
    const Param path{.name = "path", .fallback = std::string(), .optional = true};
    editor_.commands.add({.id = "file.import",
                          .label = "Import…",
                          .help = "Adds a .map, .vmf or .gtm to this map as new layers, or a model as "
                                  "meshes, or has it use a .wad or an .fgd.",
                          .menu = "File",
                          .starts_section = true,
                          .params = {path},
                          .run = [this](Document&, const Args& args) {
                              if (args.contains("path")) return import_file(args.get<std::string>("path"));
                              chooser_.emplace(FileChooser::Purpose::importing, start_folder_());
                              return Status();
                          }});
    editor_.commands.add(
        {.id = "file.export",
         .label = "Export…",
         .help = "Writes the map as a .map for TrenchBroom and FuncGodot, or as a .glb or .obj model.",
         .menu = "File",
         .params = {path},
         .run = [this](Document& document, const Args& args) {
             if (args.contains("path")) return export_file(args.get<std::string>("path"));
             Path usual = start_folder_() / (document.file().empty() ? "untitled" : document.file().stem());
             usual += extension_of(document.file()) == ".map" ? "_export.map" : ".map";
             if (!last_export_.empty()) usual = last_export_;
             chooser_.emplace(FileChooser::Purpose::exporting, usual.parent_path(), usual.filename().string());
             return Status();
         }});
    for (const bool only_used : {true, false})
        editor_.commands.add({.id = only_used ? "wad.extract_used" : "wad.extract_all",
                              .label = only_used ? "Extract Used WAD Textures" : "Extract All WAD Textures",
                              .help = only_used
                                          ? "Writes the WAD textures that the map uses into the project as PNG files."
                                          : "Writes every texture of the map's WADs into the project as a PNG file.",
                              .menu = "File/WAD Textures",
                              .run = [this, only_used](Document&, const Args&) { return extract(only_used); }});
    report_.add_to_editor();
    editor_.file_takers.emplace_back([this](const Path& file) {
        const bool takes =
            is_attachment(file) || (imports_as_meshes(file) && editor_.document().kind() == map_document);
        if (takes) editor_.invoke("file.import", {{"path", file.string()}});
        return takes;
    });
}

void MapExchange::report_opened(const Path& file, std::string_view dialect, Notes notes) {
    if (!dialect.empty()) return report_.show(headline(file, dialect, editor_.document().map()), std::move(notes));
    notes.empty() ? report_.hide()
                  : report_.show(fmt::format("Opened {}.", file.filename().string()), std::move(notes));
}

bool MapExchange::perform(const std::string& title, const char* failure_title,
                          const std::function<Result<Outcome>()>& work) {
    editor_.input.reset();
    Result<Outcome> outcome = long_work(title, work);
    if (outcome) return report_.show(outcome->headline, std::move(outcome->notes)), true;
    was_cancelled(outcome.error()) ? editor_.workspace.report(outcome.error())
                                   : on_failure(failure_title, outcome.error().message);
    return false;
}

Status MapExchange::import_file(const Path& file) {
    Document& document = editor_.document();
    if (is_attachment(file)) return commit(document, attach_step(document, file));
    const std::string title = "Importing " + file.filename().string();
    const auto import_meshes = [&]() -> Result<Outcome> {
        Result<OpenedMap> source = import_model(file, document.project(), document.options.material);
        const Status placed = source ? commit(document, place_model_step(document, source->map, file)) : source.error();
        if (!placed) return placed.error();
        return Outcome{headline(file, source->dialect, source->map), std::move(source->notes)};
    };
    const auto import_map = [&]() -> Result<Outcome> {
        Result<OpenedMap> source = load_any_map(file);
        if (!source) return source.error();
        if (source->map.header().model)
            return Error{file.string() + ": it has no faces to put in a map. File > Open edits it."};
        document.commit(import_step(document, source->map, file));
        source->map.apply({.header = std::make_shared<MapHeader>(document.map().header())});
        for (Note& note : find_missing(source->map, document.file())) source->notes.push_back(std::move(note));
        return Outcome{headline(file, source->dialect, source->map), std::move(source->notes)};
    };
    if (!is_model_file(file)) {
        perform(title, "The file cannot be imported", import_map);
    } else if (perform(title, "The model cannot be imported", import_meshes)) {
        editor_.invoke("view.focus");
    }
    return {};
}

Status MapExchange::export_file(const Path& file) {
    last_export_ = file;
    perform("Exporting " + file.filename().string(), "The map was not exported", [&]() -> Result<Outcome> {
        Result<Notes> notes = save_any_map(editor_.document().map(), editor_.document().file(), file);
        if (!notes) return notes.error();
        return Outcome{fmt::format("Exported {}.", file.filename().string()), std::move(*notes)};
    });
    return {};
}

Status MapExchange::extract(bool only_used) {
    const Document& document = editor_.document();
    const Project& project = document.project();
    if (project.is_starter) return Error{"Save the map inside a Godot project first. File > New Project makes one."};
    perform("Extracting textures", "The textures were not extracted", [&]() -> Result<Outcome> {
        const MaterialCatalog catalog(project);
        const WadTextures& wads = catalog.wads();
        if (wads.names().empty()) return Error{"The map uses no WAD. File > Import adds one."};
        Result<Extraction> done =
            wads.extract(only_used ? materials_of(document.map()) : wads.names(), project.texture_folder());
        if (!done) return done.error();
        return Outcome{done->summary(project.settings.texture_folder) + ".", std::move(done->notes)};
    });
    return {};
}

void MapExchange::update() {
    Document& document = editor_.document();
    if (document.previewing()) return;
    const Properties& keys = document.map().header().properties;
    const std::string named = fmt::format("{}\n{}", property(keys, wad_key), property(keys, fgd_key));
    const bool is_same_document = std::exchange(document_, &document) == &document;
    if (!is_same_document) last_export_.clear();
    if (std::exchange(named_files_, named) != named && is_same_document) document.reload_surroundings();
}

void MapExchange::draw_dialog() {
    const FileChooser::Outcome outcome = chooser_->draw();
    if (outcome == FileChooser::Outcome::undecided) return;
    const FileChooser chooser = *std::exchange(chooser_, std::nullopt);
    if (outcome == FileChooser::Outcome::chosen)
        editor_.invoke(chooser.saving() ? "file.export" : "file.import", {{"path", chooser.path().string()}});
}

}  // namespace trowel
