#pragma once

#include <optional>

#include "engine/backends/cpu/covariance/masked_products.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

/// Takes one image at a time, on `threads` threads that share out its wavelets or its strips.
class CovarianceWorker {
public:
    CovarianceWorker(const CovarianceTables& tables, Pass pass, int threads, Workspace& memory,
                     const Job& job);

    static Index estimated_reals(const PlanKey& key, int threads);

    // `flags` are null without a mask.
    void forward(const Real* fields, const Real* flags, Real* entries);
    void backward(const Real* fields, const Real* flags, const Real* entry_gradients, Real* field_gradients);

private:
    void measure(const Real* fields, const Real* flags);
    void transform_fields(const Real* fields, const Real* flags);
    void transform_modulus(int modulus, const Transformer& transformer) const;
    void take_products(Index task, ComplexPair<double>* sums, Turns& turns) const;

    void find_moment_gradients(const Real* entry_gradients) const;
    void gather_gradients(Index strip) const;
    void differentiate_modulus(int modulus, const Transformer& transformer, Turns& turns) const;
    void differentiate_fields(const Real* fields, const Real* flags, const Real* entry_gradients,
                              Real* field_gradients) const;

    /// Adds the edges' gains times one spectrum to another.
    void add_through_edges(const Real* source, Real* target) const;

    const CovarianceTables& tables_;
    const MomentTables& layout_;
    ImageState image_;
    Real* jumps_;           ///< The spectrum of each field's edge jumps, or its gradient.
    Real* jump_gradients_;  ///< In space.
    std::optional<MaskedProducts> masked_;
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
