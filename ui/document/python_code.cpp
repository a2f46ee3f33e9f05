#include <QFileInfo>
#include <QRegularExpression>

#include "engine/core/text.h"
#include "ui/document/document_file.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString literal(const QString& text) {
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

QString python_code(const Request& request, const Provenance& provenance) {
    const InputOptions& options = provenance.options;
    QStringList reading{literal(QFileInfo(qt(provenance.inputs.front())).absoluteFilePath())};
    const auto add_if = [&](bool wanted, const QString& keyword, const QString& value) {
        reading += wanted ? QStringList{keyword + "=" + literal(value)} : QStringList();
    };
    add_if(options.colour != Colour::Keep, "colour", name_of(options.colour, colour_names));
    add_if(options.non_finite != NonFinite::Refuse, "non_finite",
           name_of(options.non_finite, non_finite_names));
    add_if(!options.axes.empty(), "axes", qt(options.axes));
    add_if(options.fits_rows != FitsRows::Flipped, "fits_rows", name_of(options.fits_rows, fits_rows_names));
    add_if(!options.mask.empty(), "mask", qt(options.mask));
    QString code = "import scatterscope\n\nx = scatterscope.read(" + reading.join(", ") + ")\n";
    if (request.steps.empty()) {
        return code + "result = x\n";
    }
    code += "pipeline = scatterscope.Pipeline(\n";
    for (const Step& step : request.steps) {
        code += "    " + literal(qt(step.text())) + ",\n";
    }
    if (request.backend != "cpu") {
        code += "    backend=" + literal(qt(request.backend)) + ",\n";
    }
    if (request.device != 0) {
        code += QString("    device=%1,\n").arg(request.device);
    }
    return code + (options.masks() ? ")\nresult = pipeline(x, mask=True)\n" : ")\nresult = pipeline(x)\n");
}

}  // namespace scatterscope::ui
