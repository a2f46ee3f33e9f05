#pragma once

#include <QObject>
#include <functional>

#include "ui/document/task_runner.h"

namespace scatterscope::ui {

/// What any part of the window has to tell the user. An empty message clears the last of its kind.
class Messages : public QObject {
    Q_OBJECT

public:
    /// Runs `action`, and tells the user if it fails. Returns whether it worked.
    bool attempt(const std::function<void()>& action) {
        try {
            action();
            return true;
        } catch (const std::exception& thrown) {
            report(Error::from(thrown));
            return false;
        }
    }

    void report(const Error& failure) { emit error(failure.message, failure.remedy); }

signals:
    /// It is shown beside its control, if it has one.
    void settings_error(const scatterscope::ui::Error& error);
    // These are shown in banners.
    void error(const QString& message, const scatterscope::Remedy& remedy = {});
    void result_warning(const QString& message);
    void export_warning(const QString& message);

    void status(const QString& message);
    /// The output's shape and the memory that the current settings need.
    void forecast(const QString& text);
};

}  // namespace scatterscope::ui
