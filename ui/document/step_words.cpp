#include "ui/document/step_words.h"

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

/// The step of `candidates` that stands for `step` of `steps`: the one of its kind with as many before it.
const Step* counterpart(const Step& step, const std::vector<Step>& steps,
                        const std::vector<Step>& candidates) {
    auto before = std::ranges::count(steps.data(), &step, step.definition, &Step::definition);
    const auto found = std::ranges::find_if(
        candidates, [&](const Step& each) { return each.definition == step.definition && before-- == 0; });
    return found != candidates.end() ? &*found : nullptr;
}

QStringList own_settings(const std::vector<Step>& own, const std::vector<Step>& other) {
    QStringList words;
    for (const Step& step : own) {
        const Step* const match = counterpart(step, own, other);
        QStringList keys;
        for (const Parameter& parameter : step.definition->parameters) {
            const Value& value = step.settings.value(parameter.key);
            if (match != nullptr && value != match->settings.value(parameter.key) &&
                step.settings.applies(parameter.key)) {
                const QString text = qt(format_value(value));
                keys +=
                    text.isEmpty() ? "no " + qt(parameter.key) + " given" : qt(parameter.key) + "=" + text;
            }
        }
        if (match == nullptr || !keys.empty()) {
            words +=
                match == nullptr ? step_in_words(step) : qt(step.definition->name) + " " + keys.join(", ");
        }
    }
    for (const Step& step : other) {
        if (counterpart(step, other, own) == nullptr) {
            words += "no " + qt(step.definition->name);
        }
    }
    return words;
}

QStringList own_traits(const Outcome& own, const Outcome& other) {
    const auto traits = [&](const Outcome& outcome) {
        const LoadedImage& image = *outcome.image;
        const Request& request = outcome.result.request;
        const bool namesakes = own.image->file_name() == other.image->file_name();
        return QStringList{namesakes ? image.path : image.file_name(),
                           own.image->path == other.image->path
                               ? "as saved at " + image.modified.toString("hh:mm:ss")
                               : ""} +
               reading_in_words(image.options, true) +
               QStringList{qt(request.backend) +
                           (request.device > 0 ? QString(" %1").arg(request.device) : "")};
    };
    QStringList words = traits(own);
    words.removeIf([shared = traits(other)](const QString& trait) { return shared.contains(trait); });
    return own_settings(own.result.request.steps, other.result.request.steps) + words;
}

}  // namespace

QStringList reading_in_words(InputOptions options, bool with_defaults) {
    options.mask = options.mask.filename();
    const Settings settings = options.settings();
    QStringList words;
    for (const Parameter& parameter : reading_parameters()) {
        if (const Value& value = settings.value(parameter.key);
            with_defaults || !is_default(parameter, value)) {
            const QString text = qt(format_value(value));
            words += qt(parameter.key).replace('_', '-') + ": " + (text.isEmpty() ? "none" : text);
        }
    }
    return words;
}

QString step_in_words(const Step& step) {
    QStringList keys;
    for (const Parameter& parameter : step.definition->parameters) {
        const Value& value = step.settings.value(parameter.key);
        const QString text = qt(format_value(value));
        const bool usual = parameter.advanced || parameter.kind == Parameter::Kind::Switch;
        if (!text.isEmpty() && step.settings.applies(parameter.key) &&
            !(usual && is_default(parameter, value))) {
            keys += qt(parameter.key) + "=" + text;
        }
    }
    return QString("%1 (%2)").arg(qt(step.definition->name), keys.join(", "));
}

std::array<QStringList, 2> differences(const Outcome& first, const Outcome& second) {
    return {own_traits(first, second), own_traits(second, first)};
}

}  // namespace scatterscope::ui
