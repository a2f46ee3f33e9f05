#include "ui/document/problem.h"

#include "engine/pipeline/request.h"
#include "ui/document/text.h"

namespace scatterscope::ui {

Problem Problem::from(const std::exception& error) {
    if (const auto* const refusal = dynamic_cast<const StepRefusal*>(&error)) {
        return {qt(refusal->reason()), refusal->position(), refusal->key()};
    }
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return {"Out of memory; lower M × N."};
    }
    // The engine names the command line's options, and here they are controls.
    QString message = QString::fromUtf8(error.what());
    message.replace(" --non-finite ", " Non-finite: ")
        .replace("--reduce ", "")
        .replace(" --axes ", " Axes: ")
        .replace(" --colour ", " Colour: ");
    return {message.left(1).toUpper() + message.mid(1)};
}

}  // namespace scatterscope::ui
