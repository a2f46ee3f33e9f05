#pragma once

#include "engine/models/patches.h"
#include "engine/study/trials.h"

namespace scatterscope {

/// The classifier of all the rows of a data set that was computed from `source`.
Model train_classifier(const FeatureSource& source, const DataSet& data, const Score& score, const Job& job);

/// What a model is to learn. By default, it is the images' labels.
struct Training {
    Scoring scoring;
    bool anomalies = false;         ///< What good images look like.
    std::filesystem::path strokes;  ///< The classes that are painted in this file, on the one input.
    Index patch = 0;                ///< The side of a patch, for those two.
};

struct Trained {
    Model model;
    Trial trial;  ///< It has a score only if the model learnt from labels.
};

Trained train(const FeatureRequest& wanted, const Training& training, const Job& job);

}  // namespace scatterscope
