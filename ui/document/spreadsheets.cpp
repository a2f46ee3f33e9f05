#include "ui/document/spreadsheets.h"

#include <QRegularExpression>
#include <fstream>

#include "engine/features/feature_table.h"
#include "engine/io/input.h"
#include "ui/document/text.h"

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

}  // namespace scatterscope::ui
