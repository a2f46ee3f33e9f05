#include "ui/document/problem.h"

#include "engine/pipeline/request.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// The engine names the command line's options, after any quoted file name, which must stay as it is.
QString with_controls_for_options(const QString& message) {
    const qsizetype advice = message.lastIndexOf('\'') + 1;
    return message.left(advice) + message.mid(advice)
                                      .replace(" --non-finite ", " Non-finite: ")
                                      .replace("--reduce ", "")
                                      .replace(" --axes ", " Axes: ")
                                      .replace(" --colour ", " Colour: ");
}

}  // namespace

Problem Problem::from(const std::exception& error) {
    if (const auto* const refusal = dynamic_cast<const StepRefusal*>(&error)) {
        return {qt(refusal->reason()), refusal->position(), refusal->key()};
    }
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {"Out of memory; lower M × N."};
    }
    const QString message = with_controls_for_options(QString::fromUtf8(error.what()));
    return {message.left(1).toUpper() + message.mid(1)};
}

}  // namespace scatterscope::ui
