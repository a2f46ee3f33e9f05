#pragma once

// The order of a volume's scattering, for every back end. A worker holds a spectrum and a modulus for each of
// the two orders, and in a backward pass the spectra's gradients.

#include "engine/core/job.h"
#include "engine/steps/volume/scatter3d_step.h"

namespace scatterscope {

/// A modulus, by the last filters of its path.
struct HarmonicModulus {
    Index order;
    Index j;
    Index degree;
    Index number;  ///< In the layout.
};

/// Has `worker` take each modulus, and calls `visit` with it. A parent is visited after its children or, as a
/// forward pass needs, `parents_first`.
template <class Worker, class Visit>
void for_each_modulus(const HarmonicLayout& layout, Worker& worker, bool parents_first, const Job& job,
                      const Visit& visit) {
    const Index filters = layout.moduli_of_a_degree() * layout.degrees * layout.degrees;
    Index done = 0;
    const auto take = [&](const HarmonicModulus& modulus) {
        job.check();
        job.report(fraction_done(std::exchange(done, done + 2 * modulus.degree + 1), filters));
        worker.take_modulus(modulus);
        return modulus;
    };
    for (Index degree = 0; degree < layout.degrees; ++degree) {
        for (Index j1 = 0; j1 < layout.scales; ++j1) {
            const HarmonicModulus parent = take({1, j1, degree, layout.modulus(j1, degree)});
            if (parents_first) {
                visit(parent);
            }
            if (layout.has_children(j1)) {
                worker.transform_modulus(parent);
                for (Index j2 = j1 + 1; j2 < layout.scales; ++j2) {
                    visit(take({2, j2, degree, layout.modulus(j1, j2, degree)}));
                }
            }
            if (!parents_first) {
                visit(parent);
            }
        }
    }
}

/// `load` takes the input's spectrum, and leaves the input itself in the place of a first modulus.
template <class Worker>
void scatter_volume(const HarmonicLayout& layout, Worker& worker, const Job& job) {
    worker.load();
    worker.average({0, -1, 0, 0});
    for_each_modulus(layout, worker, true, job,
                     [&](const HarmonicModulus& modulus) { worker.average(modulus); });
}

/// `load` and `transform_modulus` also clear the gradients of the spectra that they make.
template <class Worker>
void differentiate_volume(const HarmonicLayout& layout, Worker& worker, const Job& job) {
    worker.load();
    for_each_modulus(layout, worker, false, job, [&](const HarmonicModulus& modulus) {
        worker.add_to_parent(modulus, modulus.order == 1 && layout.has_children(modulus.j));
    });
    worker.write_gradient();
}

}  // namespace scatterscope
