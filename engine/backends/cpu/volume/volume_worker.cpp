#include "engine/backends/cpu/volume/volume_worker.h"

#include <numeric>

#include "engine/steps/covariance/edge_jumps.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

VolumeLevel level_of(const Real* values, Index count) {
    constexpr Index chains = 4;  // So that no addition waits for the one before.
    std::array<double, chains> offsets{};
    std::array<double, chains> squares{};
    const auto add = [&](Index chain, double value) {
        const double offset = value - values[0];
        offsets[chain] += offset;
        squares[chain] += offset * offset;
    };
    for (Index first = 0; first + chains <= count; first += chains) {
        for (Index chain = 0; chain < chains; ++chain) {
            add(chain, values[first + chain]);
        }
    }
    std::for_each(values + count / chains * chains, values + count, [&](double value) { add(0, value); });
    return VolumeLevel::of(values[0], std::reduce(offsets.begin(), offsets.end()),
                           std::reduce(squares.begin(), squares.end()), count);
}

/// Padded to whole strips.
std::vector<Real> curvatures_of(const Shape& frequencies, Index lanes) {
    std::vector<Real> all(round_up(std::ssize(frequencies), lanes), 1);
    std::ranges::transform(frequencies, all.begin(), [&](Index k) {
        return static_cast<Real>(curvature(angular_frequency<double>(k, std::ssize(frequencies))));
    });
    return all;
}

}  // namespace

VolumeTables::VolumeTables(const Settings& settings, const Shape& input, int threads, const Job& job,
                           Index only_degree)
    : layout(settings),
      strip_kernels(scatter_kernels()),
      kernels(volume_kernels()),
      grid({input, strip_kernels.lanes}),
      curvatures{curvatures_of(grid.z.frequencies, 1), curvatures_of(grid.y.frequencies, grid.lanes),
                 curvatures_of(grid.x.frequencies, 1)},
      banks(layout.scales * layout.degrees) {
    parallel_for(std::ssize(banks), threads, job, [&](Index number, int /*worker*/) {
        if (only_degree < 0 || number % layout.degrees == only_degree) {
            banks[number] = {grid, layout, number / layout.degrees, number % layout.degrees};
        }
    });
}

VolumeWorker::VolumeWorker(const VolumeTables& tables, Pass pass, int threads, Workspace& memory,
                           const Job& job)
    : tables_(tables),
      grid_(tables.grid),
      fft_(grid_, tables.strip_kernels, tables.kernels, threads, memory, job),
      spectra_{memory.take<Real>(grid_.spectrum_reals()), memory.take<Real>(grid_.spectrum_reals())},
      sums_(memory.take<double>(grid_.task_count() * most_powers)) {
    moduli_.fill(memory.take<Real>(grid_.space_reals()));
    if (pass == Pass::Backward) {
        moduli_[1] = memory.take<Real>(grid_.space_reals());
        slopes_ = memory.take<Real>(grid_.space_reals());
        gradients_ = {memory.take<Real>(grid_.spectrum_reals()), memory.take<Real>(grid_.spectrum_reals())};
    }
}

Index VolumeWorker::estimated_reals(const VolumeSizes& sizes, Pass pass, int threads) {
    const bool backward = pass == Pass::Backward;
    return VolumeFft::estimated_reals(sizes, threads) + (backward ? 4 : 2) * sizes.spectrum_reals() +
           (backward ? 3 : 1) * sizes.space_reals() + 2 * most_powers * sizes.task_count();
}

Index VolumeWorker::offset_of(Index z, Index y, Index x) const {
    const Index lanes = grid_.lanes;
    const Index row = grid_.y.sample_rows[y] / (2 * lanes);
    return (x / lanes * grid_.pairs + row / 2) * grid_.pair_reals + grid_.z.sample_rows[z] + row % 2 * lanes +
           x % lanes;
}

template <class Visit>
void VolumeWorker::for_each_run(const Visit& visit) const {
    const Index lanes = grid_.lanes;
    fft_.share(grid_.pairs, Phase::Pad, [&](Index pair) {
        for (Index y = 2 * pair; y < std::min(2 * pair + 2, grid_.rows); ++y) {
            for (Index z = 0, first = offset_of(0, y, 0) - grid_.z.sample_rows[0]; z < grid_.depth; ++z) {
                Index offset = first + grid_.z.sample_rows[z];
                for (Index x = 0; x < grid_.columns; x += lanes, offset += grid_.pairs * grid_.pair_reals) {
                    visit((z * grid_.rows + y) * grid_.columns + x, offset,
                          std::min(lanes, grid_.columns - x));
                }
            }
        }
    });
}

template <class Visit>
void VolumeWorker::for_each_on_faces(const Visit& visit) const {
    const Index last = grid_.columns - 1;
    for (Index z = 0; z < grid_.depth; ++z) {
        for (Index y = 0; y < grid_.rows; ++y) {
            const bool whole = z == 0 || z == grid_.depth - 1 || y == 0 || y == grid_.rows - 1;
            for (Index x = 0; x <= last; x += whole ? 1 : std::max<Index>(last, 1)) {
                visit(z, y, x);
            }
        }
    }
    end_phase(Phase::Pad);
}

void VolumeWorker::clear_space(Real* space) const {
    fft_.for_each_stretch(Phase::Pad, [&](Index /*task*/, Index first, Index count) {
        std::fill_n(space + first, count, Real{0});
    });
}

void VolumeWorker::load_values(double background, Real* space) const {
    for_each_run([&, scale = 1 / level_.unit](Index voxel, Index offset, Index count) {
        std::transform(arrays.input + voxel, arrays.input + voxel + count, space + offset,
                       [&](double value) { return static_cast<Real>((value - background) * scale); });
    });
}

void VolumeWorker::add_with_jump_gains(const Real* source, Real* target) const {
    const Index lanes = grid_.lanes;
    fft_.share(grid_.slabs, Phase::Filter, [&](Index slab) {
        const auto& [of_z, of_y, of_x] = tables_.curvatures;
        for (Index strip = 0; strip < grid_.y_strips; ++strip) {
            Index row = slab * grid_.spectrum_slab + strip * grid_.spectrum_strip;
            for (const Real across : of_x) {
                for (Index lane = 0; lane < lanes; ++lane) {
                    const Real sum = of_z[slab] + across + of_y[strip * lanes + lane];
                    const Real gain = sum == 0 ? 0 : 1 / sum;
                    target[row + lane] += gain * source[row + lane];
                    target[row + lanes + lane] += gain * source[row + lanes + lane];
                }
                row += 2 * lanes;
            }
        }
    });
}

void VolumeWorker::clear_spectrum(Real* gradient, const StripExtent& extent) const {
    fft_.share(gradient != nullptr ? std::ssize(extent) : 0, Phase::Rest, [&](Index slab) {
        std::fill_n(gradient + slab * grid_.spectrum_slab, extent[slab] * grid_.spectrum_strip, Real{0});
    });
}

void VolumeWorker::load() {
    fft_.in_hand = {0, -1};
    level_ = level_of(arrays.input, grid_.voxels());
    Real* const space = moduli_[0];
    clear_space(space);
    if (tables_.layout.smooth_border) {
        const auto at = [&](Index z, Index y, Index x) {
            return arrays.input[(z * grid_.rows + y) * grid_.columns + x];
        };
        for_each_on_faces([&](Index z, Index y, Index x) {
            space[offset_of(z, y, x)] = static_cast<Real>(
                face_jump(at, z, y, x, grid_.depth, grid_.rows, grid_.columns) / level_.unit);
        });
        fft_.to_frequency(space, grid_.whole, spectra_[1]);
    }
    load_values(level_.mean, space);
    fft_.to_frequency(space, grid_.whole, spectra_[0]);
    if (tables_.layout.smooth_border) {
        add_with_jump_gains(spectra_[1], spectra_[0]);
    }
    spectra_[0][grid_.x.forward.output_rows[0]] = static_cast<Real>(level_.mean / level_.unit);
    load_values(0, space);
    clear_spectrum(gradients_[0], grid_.whole);
}

void VolumeWorker::take_modulus(const HarmonicModulus& modulus) {
    fft_.in_hand = modulus;
    fft_.take_modulus(spectra_[modulus.order / 2], tables_.filters(modulus.j, modulus.degree),
                      moduli_[modulus.order / 2]);
}

void VolumeWorker::average(const HarmonicModulus& modulus) {
    const std::vector<double>& powers = tables_.layout.powers;
    fft_.for_each_stretch(Phase::Means, [&](Index task, Index first, Index count) {
        for (Index power = 0; power < std::ssize(powers); ++power) {
            sums_[power * grid_.task_count() + task] =
                tables_.kernels.sum_of_powers(moduli_[0] + first, count, static_cast<Real>(powers[power]));
        }
    });
    for (Index power = 0; power < std::ssize(powers); ++power) {
        const double* const sums = sums_ + power * grid_.task_count();
        const double mean =
            std::accumulate(sums, sums + grid_.task_count(), 0.0) / static_cast<double>(grid_.voxels());
        arrays.entries[modulus.number * std::ssize(powers) + power] =
            static_cast<Real>(level_.coefficient(mean, powers[power]));
    }
}

void VolumeWorker::transform_modulus(const HarmonicModulus& parent) {
    const StripExtent& extent = tables_.filters(parent.j + 1, parent.degree).extent;
    fft_.to_frequency(moduli_[0], extent, spectra_[1]);
    clear_spectrum(gradients_[1], extent);
}

void VolumeWorker::add_slopes(Index number, const Real* values, Index first, Index count) const {
    const std::vector<double>& powers = tables_.layout.powers;
    for (const Real* gradient = arrays.entries + number * std::ssize(powers); const double power : powers) {
        tables_.kernels.add_slopes(values + first, count, static_cast<Real>(power),
                                   static_cast<Real>(level_.slope_factor(*gradient++, power)),
                                   slopes_ + first);
    }
}

void VolumeWorker::add_to_parent(const HarmonicModulus& modulus, bool has_children) {
    const Index own = modulus.order / 2;
    fft_.in_hand = modulus;
    if (has_children) {
        fft_.to_space(gradients_[1], tables_.filters(modulus.j + 1, modulus.degree).extent, slopes_);
    }
    fft_.for_each_stretch(Phase::Means, [&](Index /*task*/, Index first, Index count) {
        std::fill_n(slopes_ + first, has_children ? 0 : count, Real{0});
        add_slopes(modulus.number, moduli_[own], first, count);
        tables_.kernels.weigh_moduli(slopes_ + first, count, moduli_[own] + first);
    });
    fft_.add_modulus_adjoint(spectra_[own], tables_.filters(modulus.j, modulus.degree), moduli_[own],
                             gradients_[own]);
}

void VolumeWorker::write_gradient() {
    fft_.in_hand = {0, -1};
    Real* const space = moduli_[0];
    fft_.to_space(gradients_[0], grid_.whole, slopes_);
    load_values(0, space);
    fft_.for_each_stretch(
        Phase::Means, [&](Index /*task*/, Index first, Index count) { add_slopes(0, space, first, count); });
    if (tables_.layout.smooth_border) {
        clear_spectrum(gradients_[1], grid_.whole);
        add_with_jump_gains(gradients_[0], gradients_[1]);
        fft_.to_space(gradients_[1], grid_.whole, space);
        const auto at = [&](Index z, Index y, Index x) { return space[offset_of(z, y, x)]; };
        for_each_on_faces([&](Index z, Index y, Index x) {
            slopes_[offset_of(z, y, x)] +=
                static_cast<Real>(face_jump(at, z, y, x, grid_.depth, grid_.rows, grid_.columns));
        });
    }
    copy_out(slopes_, 1 / static_cast<double>(grid_.voxels()), arrays.input_gradient);
}

void VolumeWorker::copy_modulus(Real* target) const {
    copy_out(moduli_[0], level_.unit, target);
}

void VolumeWorker::copy_out(const Real* space, double scale, Real* target) const {
    for_each_run([&](Index voxel, Index offset, Index count) {
        std::transform(space + offset, space + offset + count, target + voxel,
                       [scale](double value) { return static_cast<Real>(value * scale); });
    });
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
