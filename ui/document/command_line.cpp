#include <QFileInfo>
#include <QRegularExpression>

#include "engine/core/text.h"
#include "ui/document/document_file.h"
#include "ui/document/text.h"

namespace scatterscope::ui {
namespace {

QString quoted(QString word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./:,=+-]+\z)");
    if (const std::string bytes = native(word); bytes != word.toStdString()) {
        // Only this kind of quotation can hold bytes that are not UTF-8.
        return "$'" + QByteArray::fromStdString(bytes).toPercentEncoding("/").replace('%', "\\x") + "'";
    }
    return plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
}

}  // namespace

QString command_line(const Request& request, const Provenance& provenance) {
    const QFileInfo input(qt(provenance.inputs.front()));
    const InputOptions& options = provenance.options;
    QStringList words{"scatterscope-cli", "run", input.absoluteFilePath()};
    const auto add_if = [&](bool wanted, const char* option, const QString& value) {
        words += wanted ? QStringList{option, value} : QStringList();
    };
    for (const Step& step : request.steps) {
        words += {"-s", qt(step.text())};
    }
    add_if(options.colour != Colour::Keep, "--colour", name_of(options.colour, colour_names));
    add_if(options.non_finite != NonFinite::Refuse, "--non-finite",
           name_of(options.non_finite, non_finite_names));
    add_if(!options.axes.empty(), "--axes", qt(options.axes));
    add_if(options.fits_rows != FitsRows::Flipped, "--fits-rows",
           name_of(options.fits_rows, fits_rows_names));
    add_if(!options.mask.empty(), "--mask", qt(options.mask));
    add_if(request.backend != "cpu", "--backend", qt(request.backend));
    add_if(request.device != 0, "--device", QString::number(request.device));
    words += {"-o", "./" + input.completeBaseName() + "-coefficients.npy"};
    std::ranges::transform(words, words.begin(), quoted);
    return words.join(' ');
}

}  // namespace scatterscope::ui
