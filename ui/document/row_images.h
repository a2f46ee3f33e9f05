#pragma once

#include <QString>

#include "engine/study/data_set.h"

namespace scatterscope::ui {

/// Reads the images behind a data set's rows, on one thread at a time. It keeps the last file, so that going
/// along a stack reads it only once. Failures throw `Refusal`.
class RowImages {
public:
    RowImages(std::shared_ptr<const DataSet> data, InputOptions options);

    /// As one page, with any holes as they are in the file.
    [[nodiscard]] Tensor image(Index row);

    /// A page gets a file of its own, since opening its stack would compute every page.
    [[nodiscard]] QString file(Index row);

private:
    [[nodiscard]] std::filesystem::path path_of(Index row) const;

    std::shared_ptr<const DataSet> data_;
    InputOptions options_;
    std::filesystem::path last_path_;
    Tensor last_pages_;
};

/// One page of float32 images, as a batch of one.
Tensor copy_of_page(const Tensor& images, Index page);

}  // namespace scatterscope::ui
