#pragma once

#include <QString>

#include "engine/io/json.h"
#include "engine/io/long_signals.h"
#include "engine/study/data_set.h"
#include "ui/document/text.h"
#include "ui/document/user_files.h"

namespace scatterscope::ui {

/// Reads the images behind rows of features or of predictions, on one thread at a time. It keeps the last
/// file, so that going along a stack reads it only once. Failures throw `Refusal`.
class RowImages {
public:
    RowImages(std::filesystem::path folder, InputOptions options)
        : folder_(std::move(folder)), options_(std::move(options)) {
        options_.mask.clear();
        options_.non_finite = NonFinite::Keep;
    }

    RowImages(const DataSet& data, const InputOptions& options)
        : RowImages(data.description.folder, reading_for(data.steps, options)) {
        options_.axes = field_or<std::string>(data.description.settings, "axes", "");
    }

    /// As one page, with any holes as they are in the file.
    [[nodiscard]] Tensor image(const RowSource& row) {
        if (const std::filesystem::path path = path_of(row); last_path_ != path) {
            last_pages_ = read_input(path, options_);
            last_path_ = path;
        }
        return copy_of_page(last_pages_, std::min(row.page.value_or(0), last_pages_.shape()[0] - 1));
    }

    /// A page gets a file of its own, since opening its stack would compute every page.
    [[nodiscard]] QString file(const RowSource& row) {
        const auto& [name, page] = row;
        if (!page) {
            return absolute_path(qt(path_of(row)));
        }
        // The digest keeps apart the pages of stacks that share a name.
        const Tensor values = image(row);
        const std::uint64_t own = digest({static_cast<const char*>(values.data()), values.bytes().size()});
        return store_page(
            QString("%1-page-%2-%3")
                .arg(qt(stem_of(name)), QString::number(*page), QString::number(own, 16).right(6)),
            values);
    }

    [[nodiscard]] std::filesystem::path path_of(const RowSource& row) const {
        return path_from_text((folder_ / row.file).string());
    }

private:
    std::filesystem::path folder_;
    InputOptions options_;
    std::filesystem::path last_path_;
    Tensor last_pages_;
};

}  // namespace scatterscope::ui
