#pragma once

#include "engine/backends/cpu/volume/volume_fft.h"
#include "engine/steps/volume/volume_level.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {

struct VolumeTables {
    /// With filters for every degree, or for just one.
    VolumeTables(const Settings& settings, const Shape& input, int threads, const Job& job,
                 Index only_degree = -1);

    [[nodiscard]] const ModulusFilters& filters(Index j, Index degree) const {
        return banks[layout.modulus(j, degree) - 1];
    }

    HarmonicLayout layout;
    ScatterKernels strip_kernels;
    VolumeKernels kernels;
    VolumeGrid grid;
    std::array<std::vector<Real>, 3> curvatures;  ///< Of each axis's frequencies, in their order.
    std::vector<ModulusFilters> banks;
};

/// A team's buffers for one volume at a time, and the operations that the walks ask for.
class VolumeWorker {
public:
    /// Of one volume. In a backward pass, the entries are their gradients.
    struct Arrays {
        const Real* input;
        Real* entries;
        Real* input_gradient;
    };

    VolumeWorker(const VolumeTables& tables, Pass pass, int threads, Workspace& memory, const Job& job);

    static Index estimated_reals(const VolumeSizes& sizes, Pass pass, int threads);

    void load();
    void take_modulus(const HarmonicModulus& modulus);
    void average(const HarmonicModulus& modulus);
    void transform_modulus(const HarmonicModulus& parent);
    void add_to_parent(const HarmonicModulus& modulus, bool has_children);
    void write_gradient();

    /// The one that was taken last, in the input's order and units.
    void copy_modulus(Real* target) const;

    Arrays arrays{};

private:
    [[nodiscard]] Index offset_of(Index z, Index y, Index x) const;
    /// Calls `visit(voxel, offset in space, count)` for each run of voxels along x.
    template <class Visit>
    void for_each_run(const Visit& visit) const;
    template <class Visit>
    void for_each_on_faces(const Visit& visit) const;

    void clear_space(Real* space) const;
    void clear_spectrum(Real* gradient, const StripExtent& extent) const;
    /// It leaves the places that hold no voxel, which must stay zero.
    void load_values(double background, Real* space) const;
    void copy_out(const Real* space, double scale, Real* target) const;
    void add_with_jump_gains(const Real* source, Real* target) const;
    void add_slopes(Index number, const Real* values, Index first, Index count) const;

    const VolumeTables& tables_;
    const VolumeGrid& grid_;
    VolumeFft fft_;
    std::array<Real*, 2> spectra_;
    std::array<Real*, 2> moduli_{};  ///< A forward pass needs only one.
    std::array<Real*, 2> gradients_{};
    Real* slopes_ = nullptr;
    double* sums_;  ///< [power][task]
    VolumeLevel level_{};
};

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
