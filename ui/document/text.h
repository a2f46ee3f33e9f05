#pragma once

#include <QStringList>
#include <algorithm>
#include <string>
#include <vector>

namespace scatterscope::ui {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

inline QStringList qt_list(const std::vector<std::string>& texts) {
    QStringList list;
    std::ranges::transform(texts, std::back_inserter(list), qt);
    return list;
}

inline QString brief(double value, int digits = 3) {
    return QString::number(value, 'g', digits);
}

/// As in "1 page" or "3 pages".
inline QString counted(qint64 count, const char* noun) {
    return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

/// Tool tips guess whether their text is markup, so users' text must go through this.
inline QString plain_tip(const QString& text) {
    return text.isEmpty() ? text : "<qt style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</qt>";
}

}  // namespace scatterscope::ui
