#include "engine/io/input_options.h"

#include "engine/core/text.h"

namespace scatterscope {

const std::vector<Parameter>& reading_parameters() {
    using enum Parameter::Kind;
    const auto words = [](Parameter::Kind kind, const std::vector<std::string>& choices,
                          bool advanced = false) {
        return Parameter{
            .kind = kind, .default_value = choices.front(), .choices = choices, .advanced = advanced};
    };
    static const std::vector<Parameter> parameters{
        declare("colour", "Colour", "Grey is 0.299 R + 0.587 G + 0.114 B, or the mean of a signal's channels",
                words(Choice, {colour_names.begin(), colour_names.end()})),
        declare("non_finite", "Non-finite",
                "What to do with NaN and infinity in a file; mask takes them as missing",
                words(Choice, {non_finite_names.begin(), non_finite_names.end()})),
        declare(
            "axes", "Axes",
            "The axes of a .npy file, as in bhwc: batch, channel, depth, height and width, or t for time. "
            "With dhw, the pages of a stack are a volume, and with chw, the planes of a FITS cube are "
            "channels",
            words(Text, {"auto", "bhw", "chw", "hwc", "bchw", "bhwc", "dhw", "cdhw", "dhwc", "bdhw", "bdhwc",
                         "ct", "tc", "bt", "bct", "btc"})),
        declare(
            "fits_rows", "FITS rows",
            "Flipped, the usual way, is the picture as DS9 shows it; stored is the array as astropy reads it",
            words(Choice, {"auto", fits_rows_names[0], fits_rows_names[1]}, true)),
        declare("sample_rate", "Sample rate",
                "Of signals, in hertz. A file that has another is resampled, and an array is taken to have "
                "this one",
                {.kind = Real, .minimum = 1e-9, .maximum = 1e12}),
        declare("columns", "Columns",
                "The columns of a CSV file to read as channels, by heading or number, as in II,V5",
                {.kind = Text, .default_value = ""}),
        declare("voxel_size", "Voxel size",
                "Of volumes, as in 0.7mm. A file that has another is resampled, and one that has none is "
                "taken to have this one",
                {.kind = Text, .default_value = ""}),
        declare("stored_voxels", "Stored voxels",
                "Their size in a volume's file, whatever that says: cubes, or depth first, as in 2x0.5x0.5um",
                {.kind = Text, .default_value = ""}),
        declare("mask", "Mask", "An image of the input's size, in which 0 marks a missing pixel",
                {.kind = Text, .default_value = ""}),
        declare("invert_mask", "Invert the mask",
                "Take 0 as present and the rest as missing, as in a map of bad pixels",
                {.default_value = false})};
    return parameters;
}

Settings InputOptions::settings() const {
    Settings all(reading_parameters());
    all.set("colour", name_of(colour, colour_names));
    all.set("non_finite", name_of(non_finite, non_finite_names));
    all.set("axes", axes.empty() ? "auto" : axes);
    all.set("fits_rows", fits_rows ? name_of(*fits_rows, fits_rows_names) : "auto");
    all.set("sample_rate", sample_rate > 0 ? Value(sample_rate) : Value());
    all.set("columns", columns);
    all.set("voxel_size", voxel_size);
    all.set("stored_voxels", stored_voxels);
    all.set("mask", mask.string());
    all.set("invert_mask", invert_mask);
    return all;
}

void InputOptions::set(std::string_view key, const std::string& text) {
    if (!text.empty() && (key == "voxel_size" || (key == "stored_voxels" && text != "cubes"))) {
        std::ignore = VoxelSize::parse(text, std::string(key));
    }
    Settings all = settings();
    if (key == "sample_rate" && text.empty()) {
        all.set(key, {});
    } else {
        all.set_text(key, text);
    }
    const auto word = [&](const char* of) { return all.get<std::string>(of); };
    colour = value_named<Colour>(word("colour"), colour_names).value_or(colour);
    non_finite = value_named<NonFinite>(word("non_finite"), non_finite_names).value_or(non_finite);
    axes = word("axes") == "auto" ? "" : word("axes");
    fits_rows = value_named<FitsRows>(word("fits_rows"), fits_rows_names);
    sample_rate = all.is_set("sample_rate") ? all.get<double>("sample_rate") : 0;
    columns = word("columns");
    voxel_size = word("voxel_size");
    stored_voxels = word("stored_voxels");
    mask = word("mask");
    invert_mask = all.get<bool>("invert_mask");
}

std::vector<std::pair<std::string, std::string>> InputOptions::given() const {
    const Settings all = settings();
    std::vector<std::pair<std::string, std::string>> found;
    for (const Parameter& parameter : reading_parameters()) {
        if (const Value& value = all.value(parameter.key); !is_default(parameter, value)) {
            found.emplace_back(parameter.key, format_value(value));
        }
    }
    return found;
}

}  // namespace scatterscope
