#pragma once

#include "engine/pipeline/request.h"

namespace scatterscope {

/// What a request comes to for one shape of input, worked out at once and without allocating.
///
/// Plans see the input as a batch of independent items. With channels first an item is one channel of one
/// image, so grey and colour share plans. With channels last, or a step that couples channels, it is an
/// image. For a network it is the whole input.
struct Outline {
    /// Refuses a request that cannot run, or that needs more than its memory limit.
    Outline(const Request& request, const Signature& given);

    /// One step, or one of those that a mask adds. Shapes and sizes are those of an item.
    struct Link {
        const StepImplementation* implementation;
        PlanKey key;  ///< Its layout differs from the request's if the step must be copied around.
        Shape output;
        bool linear;
        bool gives_indices = false;  ///< Only the last max pooling step does.
        double flops;
        double table_bytes = 0;
        std::optional<Tiling> tiling;
        std::string label;        ///< The step's name, with a number from its second use on, as in "pool 2".
        bool makes_mask = false;  ///< Its output is the mask of the links after it, and has no gradient.

        /// What the implementation plans: the step, or one of its tiles.
        [[nodiscard]] PlanKey planned() const;
    };

    const Backend* backend;
    Layout layout;
    std::vector<Signature> signatures;  ///< The whole input's, and then each step's.
    Shape indices;                      ///< Of the whole input. Empty without a max pool.
    std::vector<Link> links;
    Batch batch;

    /// The estimate of its host memory: its arrays, its tables and its workspace.
    double bytes = 0;
};

}  // namespace scatterscope
