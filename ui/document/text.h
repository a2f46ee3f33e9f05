#pragma once

#include <QFileInfo>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <concepts>
#include <string>
#include <vector>
#include "engine/core/text.h"
#include "engine/io/file_names.h"
#include "ui/document/input_kind.h"

namespace scatterscope::ui {

inline QString qt(std::string_view text) {
    return QString::fromStdString(as_text(text));
}

/// With forward slashes on every system, as Qt's own paths have, so that the two can be compared as text.
QString qt(const std::same_as<std::filesystem::path> auto& path) {
    return qt(path.generic_string());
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
    std::ranges::transform(texts, std::back_inserter(list), [](const std::string& text) { return qt(text); });
    return list;
}

inline std::vector<std::filesystem::path> native_list(const QStringList& paths) {
    std::vector<std::filesystem::path> list;
    std::ranges::transform(paths, std::back_inserter(list), native);
    return list;
}

inline QStringList file_names(QStringList paths) {
    for (QString& path : paths) {
        path = QFileInfo(path).fileName();
    }
    return paths;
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

/// What one input is called.
inline const char* noun_for(InputKind kind) {
    return ForEachKind<const char*>{"recording", "image", "volume"}[kind];
}

/// Words that were written for images, for any kind of input. They must hold none of the user's yet.
inline QString worded_for(InputKind kind, QString text) {
    for (const auto& words :
         std::initializer_list<ForEachKind<const char*>>{{"a recording", "an image", "a volume"},
                                                         {"recording", "image", "volume"},
                                                         {"Recording", "Image", "Volume"},
                                                         {"hole paths", "hole maps", "hole paths"},
                                                         {"each path", "each map", "each path"},
                                                         {"all paths", "all maps", "all paths"}}) {
        text.replace(words.image, words[kind]);
    }
    return text;
}

/// With no exponent and, unless it is larger, three digits.
inline QString plain_number(double value) {
    return std::abs(value) >= 1000 ? QString::number(value, 'f', 0) : brief(value);
}

/// A signal with no sample rate has its frequencies in cycles a sample.
inline QString frequency_in_words(double frequency, bool in_hertz) {
    if (!in_hertz) {
        return brief(frequency) + " cycles a sample";
    }
    return frequency >= 1000 ? plain_number(frequency / 1000) + " kHz" : plain_number(frequency) + " Hz";
}

/// For an axis, as in "Modulation (Hz)".
inline QString frequency_label(const QString& quantity, bool in_hertz) {
    return quantity + (in_hertz ? " (Hz)" : " (cycles a sample)");
}

/// Tool tips guess whether their text is markup, so users' text must go through this.
inline QString plain_tip(const QString& text) {
    return text.isEmpty() ? text : "<qt style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</qt>";
}

}  // namespace scatterscope::ui
