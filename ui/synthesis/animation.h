#pragma once

#include <QImage>
#include <string>
#include <vector>

#include "engine/core/job.h"
#include "engine/core/shape.h"

namespace scatterscope::ui {

struct AnimationFrame {
    /// A large picture is reduced, since a hundred of them are kept.
    AnimationFrame(const QImage& picture, Index number);

    QImage image;
    Index iteration;
};

/// A looping GIF of each frame beside the original, which rests on the last.
std::string encode_animation(const QImage& original, const std::vector<AnimationFrame>& frames,
                             const Job& job);

}  // namespace scatterscope::ui
