#include "ui/document/copied_code.h"

#include <QFileInfo>
#include <QRegularExpression>

#include "ui/document/prediction.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {
namespace {

QString shell_word(QString word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./:,=+-]+\z)");
    if (const std::string bytes = native(word).string(); bytes != word.toStdString()) {
        // Only this kind of quotation can hold bytes that are not UTF-8.
        return "$'" + QByteArray::fromStdString(bytes).toPercentEncoding("/").replace('%', "\\x") + "'";
    }
    return plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
}

QString python_string(const QString& text) {
    if (const std::string bytes = native(text).string(); bytes != text.toStdString()) {
        // Python holds each byte of a name that is not UTF-8 as a lone surrogate.
        return '"' +
               QString(QByteArray::fromStdString(bytes).toPercentEncoding("/"))
                   .replace(QRegularExpression("%([89A-F])"), R"(\udc\1)")
                   .replace('%', "\\x") +
               '"';
    }
    QString escaped;
    for (const QChar letter : text) {
        if (letter == '"' || letter == '\\') {
            escaped += '\\';
        }
        const bool control = letter.category() == QChar::Other_Control;
        escaped += control ? QString("\\x%1").arg(int{letter.unicode()}, 2, 16, QChar('0')) : letter;
    }
    return '"' + escaped + '"';
}

QString command_of(QStringList words, const Prediction::Reading& reading, const Request& request,
                   const QString& output) {
    for (const auto& [key, value] : reading) {
        words << "--" + qt(key).replace('_', '-') << QStringList(key == "invert_mask" ? 0 : 1, qt(value));
    }
    if (request.backend != "cpu") {
        words << "--backend" << qt(request.backend);
    }
    if (request.device != 0) {
        words << "--device" << QString::number(request.device);
    }
    words << "-o" << "./" + output;
    std::ranges::transform(words, words.begin(), shell_word);
    return words.join(' ');
}

QStringList reading_keywords(const Prediction::Reading& reading) {
    QStringList keywords;
    for (const auto& [key, value] : reading) {
        const QString literal = key == "sample_rate" ? qt(value) : python_string(qt(value));
        keywords += qt(key) + "=" + (key == "invert_mask" ? "True" : literal);
    }
    return keywords;
}

QStringList backend_keywords(const Request& request) {
    return QStringList(request.backend != "cpu" ? 1 : 0, "backend=" + python_string(qt(request.backend))) +
           QStringList(request.device != 0 ? 1 : 0, QString("device=%1").arg(request.device));
}

/// The model's file, and then the inputs.
QStringList kept_files(const Prediction& prediction) {
    QStringList files = QStringList{prediction.file()} + prediction.inputs();
    std::ranges::transform(files, files.begin(), [](const QString& file) { return kept(file); });
    return files;
}

}  // namespace

QString command_line(const Request& request, const Provenance& provenance) {
    const QFileInfo input(qt(provenance.inputs.front()));
    QStringList words{"scatterscope-cli", "run", input.absoluteFilePath()};
    for (const Step& step : request.steps) {
        words << "-s" << qt(step.text());
    }
    return command_of(words, provenance.options.given(), request,
                      input.completeBaseName() + "-coefficients.npy");
}

QString python_code(const Request& request, const Provenance& provenance) {
    const InputOptions& options = provenance.options;
    const QStringList reading =
        QStringList{python_string(QFileInfo(qt(provenance.inputs.front())).absoluteFilePath())} +
        reading_keywords(options.given());
    QString code = "import scatterscope\n\nx = scatterscope.read(" + reading.join(", ") + ")\n";
    if (request.steps.empty()) {
        return code + "result = x\n";
    }
    code += "pipeline = scatterscope.Pipeline(\n";
    for (const Step& step : request.steps) {
        code += "    " + python_string(qt(step.text())) + ",\n";
    }
    for (const QString& keyword : backend_keywords(request)) {
        code += "    " + keyword + ",\n";
    }
    return code + (options.masks() ? ")\nresult = pipeline(x, mask=True)\n" : ")\nresult = pipeline(x)\n");
}

QString predicting_command_line(const Prediction& prediction) {
    return command_of(QStringList{"scatterscope-cli", "predict"} + kept_files(prediction),
                      prediction.reading(), prediction.where(), "predictions.csv");
}

QString predicting_python_code(const Prediction& prediction) {
    QStringList files = kept_files(prediction);
    std::ranges::transform(files, files.begin(), python_string);
    const QStringList model = files.first(1) + backend_keywords(prediction.where());
    const QStringList inputs =
        QStringList{"[" + files.sliced(1).join(", ") + "]"} + reading_keywords(prediction.reading());
    return "import scatterscope\n\nmodel = scatterscope.Model(" + model.join(", ") +
           ")\nresult = model.predict(" + inputs.join(", ") + ")\n";
}

}  // namespace scatterscope::ui
