#pragma once

#include <QStringList>
#include <algorithm>
#include <string>
#include <vector>

#include "engine/core/text.h"
#include "engine/io/file_names.h"

namespace scatterscope::ui {

inline QString qt(const std::string& text) {
    return QString::fromStdString(as_text(text));
}

/// The window keeps paths as `qt` spells them. Qt cannot open a name that is not UTF-8, and this path can.
inline std::filesystem::path native(const QString& path) {
    return path_from_text(path.toStdString());
}

inline QString absolute_path(const QString& path) {
    std::error_code ignored;
    return qt(std::filesystem::absolute(native(path), ignored).lexically_normal());
}

inline bool is_file(const QString& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file_of(native(path)), ignored);
}

inline QStringList qt_list(const std::vector<std::string>& texts) {
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), qt);
    return list;
}

inline QString brief(double value, int digits = 3) {
    return QString::number(value, 'g', digits);
}

inline QString duration(double ms) {
    return qt(format_duration(ms));
}

/// As in "1 page" or "3 pages".
inline QString counted(qint64 count, const char* noun) {
    return qt(scatterscope::counted(count, noun));
}

/// Tool tips guess whether their text is markup, so users' text must go through this.
inline QString plain_tip(const QString& text) {
    return text.isEmpty() ? text : "<qt style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</qt>";
}

}  // namespace scatterscope::ui
