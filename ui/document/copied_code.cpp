#include "ui/document/copied_code.h"

#include <QFileInfo>
#include <QRegularExpression>

#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString shell_word(QString word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./:,=+-]+\z)");
    if (const std::string bytes = native(word); bytes != word.toStdString()) {
        // Only this kind of quotation can hold bytes that are not UTF-8.
        return "$'" + QByteArray::fromStdString(bytes).toPercentEncoding("/").replace('%', "\\x") + "'";
    }
    return plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
}

QString python_string(const QString& text) {
    if (const std::string bytes = native(text); bytes != text.toStdString()) {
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

}  // namespace

QString command_line(const Request& request, const Provenance& provenance) {
    const QFileInfo input(qt(provenance.inputs.front()));
    QStringList words{"scatterscope-cli", "run", input.absoluteFilePath()};
    for (const Step& step : request.steps) {
        words << "-s" << qt(step.text());
    }
    for (const auto& [key, value] : provenance.options.given()) {
        words << "--" + qt(key).replace('_', '-') << QStringList(key == "invert_mask" ? 0 : 1, qt(value));
    }
    if (request.backend != "cpu") {
        words << "--backend" << qt(request.backend);
    }
    if (request.device != 0) {
        words << "--device" << QString::number(request.device);
    }
    words << "-o" << "./" + input.completeBaseName() + "-coefficients.npy";
    std::ranges::transform(words, words.begin(), shell_word);
    return words.join(' ');
}

QString python_code(const Request& request, const Provenance& provenance) {
    const InputOptions& options = provenance.options;
    QStringList reading{python_string(QFileInfo(qt(provenance.inputs.front())).absoluteFilePath())};
    for (const auto& [key, value] : options.given()) {
        reading += qt(key) + "=" + (key == "invert_mask" ? "True" : python_string(qt(value)));
    }
    QString code = "import scatterscope\n\nx = scatterscope.read(" + reading.join(", ") + ")\n";
    if (request.steps.empty()) {
        return code + "result = x\n";
    }
    code += "pipeline = scatterscope.Pipeline(\n";
    for (const Step& step : request.steps) {
        code += "    " + python_string(qt(step.text())) + ",\n";
    }
    if (request.backend != "cpu") {
        code += "    backend=" + python_string(qt(request.backend)) + ",\n";
    }
    if (request.device != 0) {
        code += QString("    device=%1,\n").arg(request.device);
    }
    return code + (options.masks() ? ")\nresult = pipeline(x, mask=True)\n" : ")\nresult = pipeline(x)\n");
}

}  // namespace scatterscope::ui
