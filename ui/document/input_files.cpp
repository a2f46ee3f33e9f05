#include "ui/document/input_files.h"

#include <QRegularExpression>
#include <fstream>

#include "engine/features/feature_table.h"
#include "engine/io/dicom_series.h"
#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {
namespace {

/// The whole lines at the start of a file.
QStringList first_lines(const QString& path) {
    static const QRegularExpression line_end("[\r\n]+");
    std::string start(32768, '\0');
    std::ifstream file(native(path), std::ios::binary);
    start.resize(file.read(start.data(), std::ssize(start)).gcount());
    QStringList lines = QString::fromStdString(start).split(line_end, Qt::SkipEmptyParts);
    if (!file.eof() && lines.size() > 1) {
        lines.removeLast();
    }
    return lines;
}

QRegularExpression file_endings() {
    QStringList endings{"csv", "tsv"};
    for (const Format& format : formats()) {
        std::ranges::transform(format.extensions, std::back_inserter(endings),
                               [](std::string_view ending) { return qt(ending); });
    }
    return QRegularExpression(R"(\.()" + endings.join('|') + R"()\b)",
                              QRegularExpression::CaseInsensitiveOption);
}

InputKind kind_of_array(const QString& path, const std::string& axes) {
    try {
        std::ifstream file(native(path), std::ios::binary);
        return kind_of(Shape(image_axes(read_npy_header(file).shape, axes, false).size()));
    } catch (const Refusal&) {
        return InputKind::Image;  // Reading it will say why.
    }
}

}  // namespace

bool is_spreadsheet(const QString& path) {
    return (is_text_table(native(path)) ||
            QStringList{".xlsx", ".xls", ".ods"}.contains(qt(ending_of(native(path))))) &&
           !is_feature_table(native(path));
}

/// Titles and headings may say anything, so it goes by the last of those rows.
bool seems_a_signal(const QString& path) {
    static const QRegularExpression names_a_file = file_endings();
    static const QRegularExpression starts_with_number(
        R"(^[\s"'[,;]*([-+]?\.?\d[-+\d.:eETZ]*|nan|NaN)["'\]]*($|[\s,;|]))");
    static const QRegularExpression heads_labels(R"(^\W*(id|file\w*|name|image\w*)\b|\b(label|class)\b)",
                                                 QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression measurement(R"(\d\.\d|(^|[\s,;|])-\d)");
    static const QRegularExpression word(R"([^\W\d]{3})");
    const QStringList lines = is_text_table(native(path)) ? first_lines(path) : QStringList();
    if (lines.empty() || lines.back().contains(names_a_file) || !lines.back().contains(starts_with_number)) {
        return false;
    }
    // Files may be known by bare numbers, and a converter's counts are whole too.
    const bool whole = lines.sliced(lines.size() / 2).filter(measurement).empty();
    return !whole || !(lines.front().contains(heads_labels) || lines.back().contains(word));
}

bool is_signal_file(const QString& path) {
    const Format* const format = format_of(native(path));
    return format != nullptr ? format->name == "sound" : is_text_table(native(path));
}

bool is_series_folder(const QString& path) {
    try {
        std::error_code ignored;
        return is_directory(native(path), ignored) && is_dicom_series(native(path));
    } catch (const Refusal&) {
        return false;  // Reading its files will say that the module is missing.
    }
}

InputKind kind_of_file(const QString& path, const std::string& axes) {
    if (is_signal_file(path)) {
        return InputKind::Signal;
    }
    const Format* const format = format_of(native(path));
    const std::string_view name = format != nullptr ? format->name : "";
    if (name == "npy") {
        return kind_of_array(path, axes);
    }
    const bool is_volume = name == "nifti" || name == "mrc" || is_series_folder(path);
    const bool is_stack = name == "tiff" || name == "fits" || name == "dicom";
    return (is_volume && axes != "bhw" && axes != "bchw") ||
                   (is_stack && InputOptions{.axes = axes}.names_depth())
               ? InputKind::Volume
               : InputKind::Image;
}

std::optional<std::string> axes_for_volume(const QString& path, const std::string& axes) {
    std::string stacked = ending_of(native(path)) == ".npy" ? axes : "";
    std::ranges::replace(stacked, 'b', 'd');
    for (const std::string& wanted : {stacked, std::string("dhw"), std::string("dchw")}) {
        if (!is_made(path) && !wanted.empty() && kind_of_file(path, wanted) == InputKind::Volume) {
            return wanted;
        }
    }
    return std::nullopt;
}

InputOptions options_for(const QString& path, InputOptions options, std::optional<InputKind> known) {
    if (is_made(path)) {
        options.axes = marked_axes(path);
        options.stored_voxels =
            is_page(path) ? "" : options.stored_voxels;  // A page has been resampled already.
    }
    if (is_signal_file(path) && options.axes.find('t') == std::string::npos) {
        options.axes.clear();
    }
    if (!is_text_table(native(path))) {
        options.columns.clear();
    }
    const InputKind kind = known ? *known : kind_of_file(path, options.axes);
    return kind != InputKind::Image ? options_for_kind(kind, options) : options;
}

InputOptions options_for_kind(InputKind kind, InputOptions options) {
    if (kind != InputKind::Image) {
        options.mask.clear();
        options.invert_mask = false;
        options.non_finite = options.non_finite == NonFinite::Mask ? NonFinite::Refuse : options.non_finite;
    }
    options.wants_volumes = kind == InputKind::Volume;
    if (kind != InputKind::Volume) {
        options.voxel_size.clear();
        options.stored_voxels.clear();
    }
    if (kind == InputKind::Signal) {
        options.fits_rows.reset();
    } else {
        options.sample_rate = 0;
        options.columns.clear();
    }
    return options;
}

}  // namespace scatterscope::ui
