#include "editor/ui/map_exchange.h"

#include <fmt/format.h>

#include "engine/commands/importing.h"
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

Status MapExchange::start(std::string activity, std::string failure_title, std::function<Result<Ending>()> work) {
    if (job_.started()) return Error{"An import or export is still under way."};
    editor_.workspace.say(std::move(activity));
    failure_title_ = std::move(failure_title);
    job_.start(std::move(work), editor_.wake);
    return {};
}

Status MapExchange::import_file(const Path& file) {
    if (is_attachment(file)) return commit(editor_.document(), attach_step(editor_.document(), file));
    if (is_model_file(file)) return import_meshes(file);
    return start("Importing…", "The file cannot be imported", [this, file]() -> Result<Ending> {
        Result<OpenedMap> opened = load_any_map(file);
        if (!opened) return opened.error();
        if (opened->map.header().model)
            return Error{file.string() + ": it has no faces to put in a map. File > Open edits it."};
        return Ending([this, file, source = std::move(*opened)]() mutable {
            Document& document = editor_.document();
            editor_.input.reset();
            document.commit(import_step(document, source.map, file));
            source.map.apply({.header = std::make_shared<MapHeader>(document.map().header())});
            for (Note& note : find_missing(source.map, document.file())) source.notes.push_back(std::move(note));
            report_.show(headline(file, source.dialect, source.map), std::move(source.notes));
        });
    });
}

Status MapExchange::import_meshes(const Path& file) {
    const Document& document = editor_.document();
    return start("Importing…", "The model cannot be imported",
                 [this, file, project = document.project(), plain = document.options.material]() -> Result<Ending> {
                     Result<OpenedMap> opened = import_model(file, project, plain);
                     if (!opened) return opened.error();
                     return Ending([this, file, source = std::move(*opened)] {
                         editor_.input.reset();
                         const Status placed =
                             commit(editor_.document(), place_model_step(editor_.document(), source.map, file));
                         if (!placed) return on_failure(failure_title_, placed.error().message);
                         editor_.invoke("view.focus");
                         report_.show(headline(file, source.dialect, source.map), source.notes);
                     });
                 });
}

Status MapExchange::export_file(const Path& file) {
    last_export_ = file;
    const Document& document = editor_.document();
    return start("Exporting…", "The map was not exported",
                 [this, file, map = document.map(), source = document.file()]() -> Result<Ending> {
                     Result<Notes> notes = save_any_map(map, source, file);
                     if (!notes) return notes.error();
                     return Ending([this, file, all = std::move(*notes)] {
                         report_.show(fmt::format("Exported {}.", file.filename().string()), all);
                     });
                 });
}

Status MapExchange::extract(bool only_used) {
    const Document& document = editor_.document();
    if (document.project().is_starter)
        return Error{"Save the map inside a Godot project first. File > New Project makes one."};
    return start("Extracting…", "The textures were not extracted",
                 [this, only_used, map = document.map(), project = document.project()]() -> Result<Ending> {
                     const MaterialCatalog catalog(project);
                     const WadTextures& wads = catalog.wads();
                     if (wads.names().empty()) return Error{"The map uses no WAD. File > Import adds one."};
                     Result<Extraction> done =
                         wads.extract(only_used ? materials_of(map) : wads.names(), project.texture_folder());
                     if (!done) return done.error();
                     return Ending([this, text = done->summary(project.settings.texture_folder), notes = done->notes] {
                         report_.show(text + ".", notes);
                     });
                 });
}

void MapExchange::update() {
    if (job_.finished()) {
        editor_.workspace.message = {};
        const Result<Ending> ending = job_.take();
        ending ? (*ending)() : on_failure(failure_title_, ending.error().message);
    }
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
