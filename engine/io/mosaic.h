#pragma once

#include "engine/io/image_encoders.h"
#include "engine/pipeline/result.h"

namespace scatterscope {

struct Mosaic {
    Picture picture;
    std::vector<Label> labels;
};

/// The maps of the first image on one labelled page, with its first four channels side by side.
Mosaic make_mosaic(const Result& result, const Job& job);

}  // namespace scatterscope
