#include "ui/document/document_file.h"

#include <QDir>

#include "engine/core/text.h"
#include "engine/io/json.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"
#include "ui/document/view_file.h"

namespace scatterscope::ui {
namespace {

constexpr auto format_name = "scatterscope-document";

/// Every key as it was set, even those that do not apply just now.
Json describe_entry(const Document::Entry& entry) {
    Json json{
        {"name", entry.step.definition->name}, {"enabled", entry.enabled}, {"settings", Json::object()}};
    for (const Parameter& parameter : entry.step.definition->parameters) {
        if (entry.step.settings.is_set(parameter.key)) {
            json["settings"][parameter.key] = format_value(entry.step.settings.stored(parameter.key));
        }
    }
    return json;
}

/// An unticked step in the window's own state is nobody's work, so it takes today's defaults.
Document::Entry read_entry(const Json& json, bool of_window, QStringList& warnings) {
    const bool enabled = field_or(json, "enabled", true);
    const auto name = field<std::string>(json, "name");
    const Step blank = parse_step(of_window && !enabled ? name : migrated_step(name));
    require_maps({blank});
    Document::Entry entry{blank, enabled};
    for (const auto& [key, value] : field_or<std::map<std::string, std::string>>(json, "settings", {})) {
        try {
            entry.step.settings.set_text(key, value);
        } catch (const Refusal& refusal) {
            warnings +=
                QString("A setting of %1 was left out: %2.").arg(qt(blank.definition->name), refusal.what());
        }
    }
    return entry;
}

// The keys of the other kinds' chains are those for images after a prefix.
constexpr ForEachKind<const char*> chain_prefixes{"signal_", "", "volume_"};
constexpr ForEachKind<const char*> chosen_scales_keys{"octaves_chosen", nullptr, "volume_scales_chosen"};

Document::Chain read_chain(const Json& json, InputKind kind, QStringList& warnings) {
    const std::string prefix = chain_prefixes[kind];
    Document::Chain chain{.automatic_scales =
                              kind == InputKind::Image || !field_or(json, chosen_scales_keys[kind], false)};
    const std::string steps = prefix + "steps";
    const std::string last = prefix + "last_step";
    for (const Json& step : items(json, steps.c_str())) {
        chain.entries.push_back(read_entry(step, json.contains("window"), warnings));
    }
    if (json.contains(last) && !chain.entries.empty()) {
        chain.last_entry = clamped_field(json, last.c_str(), 0, 0, std::ssize(chain.entries) - 1);
    }
    return chain;
}

void describe_chain(const Document::Chain& chain, InputKind kind, Json& json) {
    const std::string prefix = chain_prefixes[kind];
    if (kind != InputKind::Image) {
        json[chosen_scales_keys[kind]] = !chain.automatic_scales;
    }
    std::ranges::transform(chain.entries, std::back_inserter(json[prefix + "steps"]), describe_entry);
    if (chain.last_entry) {
        json[prefix + "last_step"] = *chain.last_entry;
    }
}

Document::State read_state(const Json& json, QStringList& warnings) {
    const Document::State usual;
    Document::State state{

        .backend = field_or(json, "backend", usual.backend),
        .device = static_cast<int>(clamped_field(json, "device", usual.device, 0, 1023)),
        .threads = static_cast<int>(clamped_field(json, "threads", usual.threads, 1, available_threads()))};
    for (const InputKind kind : input_kinds) {
        state.chains[kind] = read_chain(json, kind, warnings);
    }
    if (std::vector<Document::Entry>& entries = state.chains.image.entries;
        !field_or(json, "size_chosen", true) && !entries.empty() &&
        entries.front().step.definition->resizes) {
        Step& resize = entries.front().step;  // Its size was only fitted to an image.
        resize = resize.with("size", {}).with("scale", {});
    }
    return state;
}

Json describe_place(const QString& file, const QDir& folder) {
    const QString absolute = QFileInfo(file).absoluteFilePath();
    return {{"path", absolute.toStdString()}, {"relative", folder.relativeFilePath(absolute).toStdString()}};
}

/// A file is sought beside the document first, so that a folder holding both can be moved or copied. Empty,
/// with a warning, if it is in neither place.
QString read_place(const Json& place, const QDir& folder, const char* kind, QStringList& warnings) {
    const QString absolute = folder.absoluteFilePath(qt(field<std::string>(place, "path")));
    const QString beside =
        QDir::cleanPath(folder.absoluteFilePath(qt(field_or(place, "relative", absolute.toStdString()))));
    for (const QString& path : {beside, absolute}) {
        if (std::error_code ignored; exists(file_of(native(path)), ignored)) {
            return path;
        }
    }
    warnings += QString("The %1 %2 has moved or is gone.").arg(kind, absolute);
    return {};
}

Json describe_painting(const Painting::State& painting, const std::function<Json(const QString&)>& place_of) {
    Json json;
    std::ranges::transform(painting.classes, std::back_inserter(json["classes"]), &QString::toStdString);
    for (const auto& [image, page, label, width, points] : painting.strokes) {
        Json& own = json["strokes"].emplace_back(Json{{"image", place_of(image)},
                                                      {"page", page},
                                                      {"class", label},
                                                      {"width", width},
                                                      {"points", Json::array()}});
        std::ranges::transform(points, std::back_inserter(own["points"]),
                               [](QPointF at) { return Json{at.x(), at.y()}; });
    }
    return json;
}

void read_painting(const Json& json, const QDir& folder, SavedDocument& saved) {
    Painting::State& painting = saved.painting;
    painting.classes = qt_list(field<std::vector<std::string>>(json, "classes"));
    if (painting.classes.removeDuplicates() > 0 || painting.classes.size() < 2 ||
        painting.classes.size() > Painting::most_classes) {
        throw Refusal("it is damaged: the painted classes are too few, too many or not distinct");
    }
    for (const Json& own : items(json, "strokes")) {
        constexpr double farthest = 1e9;
        Painting::Stroke stroke{
            read_place(field<Json>(own, "image"), folder, "image", saved.warnings), field<Index>(own, "page"),
            static_cast<int>(clamped_field(own, "class", 0, -1, painting.classes.size() - 1)),
            limited_field(own, "width", 1.0, {1, farthest})};
        for (const auto& [x, y] : field<std::vector<std::array<double, 2>>>(own, "points")) {
            stroke.points += QPointF(std::clamp(x, -farthest, farthest), std::clamp(y, -farthest, farthest));
        }
        painting.strokes.insert(painting.strokes.end(), stroke.image.isEmpty() ? 0 : 1, stroke);
    }
    saved.warnings.removeDuplicates();
}

void read_files(const Json& json, const QDir& folder, SavedDocument& saved) {
    for (const Json& image : items(json, "images")) {
        if (const QString path = read_place(image, folder, "image", saved.warnings); !path.isEmpty()) {
            saved.images += path;
            saved.current_image = field_or(image, "current", false) ? path : saved.current_image;
        }
    }
    for (const Json& source : items(json, "data_set")) {
        saved.data_set += read_place(source, folder, "data set", saved.warnings);
    }
    saved.data_set.removeAll(QString());
    if (json.contains("labels")) {
        saved.labels = {native(read_place(json["labels"], folder, "table of labels", saved.warnings)),
                        field_or<std::string>(json, "label_column", ""),
                        field_or<std::string>(json, "group_column", "")};
        saved.labels = saved.labels.table.empty() ? LabelOptions() : saved.labels;
    }
    saved.model = json.contains("model") ? read_place(json["model"], folder, "model", saved.warnings) : "";
    for (const Json& input : items(json, "predicted")) {
        saved.predicted += read_place(input, folder, "input", saved.warnings);
    }
    saved.predicted.removeAll(QString());
    if (json.contains("painting")) {
        read_painting(json["painting"], folder, saved);
    }
    if (json.contains("mask")) {
        saved.state.reading.mask = native(read_place(json["mask"], folder, "mask", saved.warnings));
        saved.state.reading.invert_mask =
            !saved.state.reading.mask.empty() && field_or(json, "invert_mask", false);
    }
}

}  // namespace

SavedDocument SavedDocument::read(const QString& path) {
    SavedDocument saved;
    read_versioned_json(native(path), format_name, 1, [&](const Json& json) {
        saved.state = read_state(json, saved.warnings);
        saved.size_may_be_fitted = !json.contains("size_chosen");
        saved.state.reading = {enum_field<Colour>(json, "colour", colour_names),
                               enum_field<NonFinite>(json, "non_finite", non_finite_names),
                               field_or<std::string>(json, "axes", "")};
        saved.state.reading.sample_rate = limited_field(json, "sample_rate", 0, {0, 1e12});
        saved.state.reading.columns = field_or<std::string>(json, "columns", "");
        for (const char* const key : {"voxel_size", "stored_voxels"}) {
            saved.state.reading.set(key, field_or<std::string>(json, key, ""));
        }
        // A document that does not say keeps its mask the way up that it was saved with.
        if (const auto rows = enum_field<FitsRows>(json, "fits_rows", fits_rows_names);
            field_or(json, "fits_rows_chosen", rows == FitsRows::Stored || json.contains("mask"))) {
            saved.state.reading.fits_rows = rows;
        }
        read_files(json, QFileInfo(path).absoluteDir(), saved);
        saved.state.reduction = json.contains("reduce")
                                    ? enum_field<Reduction>(json, "reduce", reduction_names)
                                    : saved.state.reduction;
        const Json view = field_or(json, "view", Json::object());
        saved.view = read_view(view);
        saved.tab = value_named<TabId>(field_or<std::string>(view, "tab", ""), tab_ids).value_or(saved.tab);
        if (json.contains("window")) {
            saved.window = WindowState{
                QByteArray::fromBase64(field_or<std::string>(json["window"], "geometry", "").c_str()),
                qt_list(field_or<std::vector<std::string>>(json["window"], "recent_files", {})),
                read_preferences(json["window"])};
        }
    });
    return saved;
}

void SavedDocument::write(const QString& path) const {
    Json json = versioned_json(format_name, 1);
    json["images"] = Json::array();
    const QDir folder = QFileInfo(path).absoluteDir();
    // The window's state is replaced at each quit, so it keeps no file for good.
    const auto place_of = [&](const QString& file) {
        return describe_place(window ? file : kept(file), folder);
    };
    for (const QString& image : images) {
        json["images"].emplace_back(place_of(image))["current"] = image == current_image;
    }
    for (const QString& source : data_set) {
        json["data_set"].push_back(place_of(source));
    }
    if (!labels.table.empty()) {
        json.update({{"labels", place_of(qt(labels.table))},
                     {"label_column", labels.label_column},
                     {"group_column", labels.group_column}});
    }
    if (!model.isEmpty()) {
        json["model"] = place_of(model);
    }
    for (const QString& input : predicted) {
        json["predicted"].push_back(place_of(input));
    }
    if (!painting.strokes.empty()) {
        json["painting"] = describe_painting(painting, place_of);
    }
    json["reduce"] = name_of(state.reduction, reduction_names);
    const InputOptions& options = state.reading;
    if (!options.mask.empty()) {
        json["mask"] = place_of(qt(options.mask));
        json["invert_mask"] = options.invert_mask;
    }
    json.update({{"colour", name_of(options.colour, colour_names)},
                 {"non_finite", name_of(options.non_finite, non_finite_names)},
                 {"axes", options.axes},
                 {"sample_rate", options.sample_rate},
                 {"columns", options.columns},
                 {"voxel_size", options.voxel_size},
                 {"stored_voxels", options.stored_voxels},
                 {"fits_rows", name_of(options.fits_rows.value_or(FitsRows::Flipped), fits_rows_names)},
                 {"fits_rows_chosen", options.fits_rows.has_value()}});
    for (const InputKind kind : input_kinds) {
        describe_chain(state.chains[kind], kind, json);
    }
    const Settings& resize = state.chains.image.entries.front().step.settings;
    json["size_chosen"] = resize.is_set("size") || resize.is_set("scale");

    json.update({{"backend", state.backend},
                 {"device", state.device},
                 {"threads", state.threads},
                 {"view", describe_view(view, tab)}});
    if (window) {
        json["window"] = {{"geometry", window->geometry.toBase64().toStdString()},
                          {"recent_files", Json::array()}};
        json["window"].update(describe_preferences(window->preferences));
        std::ranges::transform(window->recent_files, std::back_inserter(json["window"]["recent_files"]),
                               &QString::toStdString);
    }
    StagedFiles files;
    stage_json(files, native(path), json);
    files.commit();
}

}  // namespace scatterscope::ui
