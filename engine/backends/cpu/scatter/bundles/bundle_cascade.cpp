#include "engine/backends/cpu/scatter/bundles/bundle_cascade.h"

#include <algorithm>

#include "engine/backends/cpu/scatter/magnitude.h"
#include "engine/core/breakdown.h"

namespace scatterscope::cpu {
namespace {

std::span<const BundleWavelet> pair_from(std::span<const BundleWavelet> orientations, Index first) {
    return orientations.subspan(first, std::min<Index>(std::ssize(orientations) - first, 2));
}

}  // namespace

BundleCascade::BundleCascade(const BundleTables& tables) : tables_(tables), kernels_(tables.kernels) {
    const ScatterGeometry& geometry = tables.geometry;
    const BundleGrid& top = tables.levels.front().grid;
    const auto rows = [&](Index count) { return Buffer<float>(row_offset(count, kernels_.lanes)); };
    for (Buffer<float>* spectrum :
         {&input_spectrum_, &first_order_spectra_.front(), &first_order_spectra_.back()}) {
        *spectrum = rows(top.lines * top.half_columns());
    }
    work_ = Buffer<float>(top.floats());
    pair_ = Buffer<float>(top.floats());
    narrowed_ = rows(top.lines * averaged_pitch(geometry.columns));
    averaged_ = rows(geometry.columns.outputs * averaged_pitch(geometry.rows));
    Index scratch_rows = 0;
    for (const BundleLevel& level : tables.levels) {
        scratch_rows = std::max(scratch_rows, level.fft.scratch_rows);
    }
    fft_scratch_ = rows(scratch_rows);
    plane_scales_.reserve(kernels_.lanes);
}

double BundleCascade::estimated_bytes(const ScatterGeometry& geometry) {
    // Three half spectra and at most four whole strips.
    const Index points =
        (geometry.rows.padded + BandedLowPass::block) * (geometry.columns.padded + BandedLowPass::block);
    return 5.5 * row_offset(points, planes_at_once()) * sizeof(float);
}

Index BundleCascade::branches(const ScatterGeometry& geometry) {
    return 1 + geometry.wavelet_scales() * ceil_div(geometry.paths.orientations, 2);
}

void BundleCascade::run_branch(std::span<const float> planes, Index branch, float* maps, const Job& job) {
    if (branch == 0 || planes.data() != loaded_planes_) {
        begin_order(0);
        load(planes, branch == 0 ? maps : nullptr);
    }
    if (branch == 0) {
        return;
    }
    const ScatterGeometry& geometry = tables_.geometry;
    const PathOrder& paths = geometry.paths;
    const Index j1 = (branch - 1) / ceil_div(paths.orientations, 2);
    const Index l1 = (branch - 1) % ceil_div(paths.orientations, 2) * 2;
    const std::span<const BundleWavelet> first = pair_from(tables_.wavelets[j1][0], l1);
    const BundleLevel& first_level = tables_.levels[geometry.level(j1)];
    job.check();
    begin_order(1);
    propagate(input_spectrum_.data(), first, first_level, maps + paths.index(j1, l1) * geometry.map_size());
    if (!paths.has_children(j1)) {
        return;
    }
    transform_pair(first_level, first_order_spectra_[0].data(), first_order_spectra_[1].data());
    begin_order(2);
    for (Index half = 0; half < std::ssize(first); ++half) {
        for (Index j2 = j1 + 1; j2 < paths.scales; ++j2) {
            for (Index l2 = 0; l2 < paths.orientations; l2 += 2) {
                job.check();
                propagate(first_order_spectra_[half].data(),
                          pair_from(tables_.wavelets[j2][geometry.level(j1)], l2),
                          tables_.levels[geometry.level(j2)],
                          maps + paths.index(j1, l1 + half, j2, l2) * geometry.map_size());
            }
        }
    }
}

void BundleCascade::load(std::span<const float> planes, float* order_zero_map) {
    const Index size = tables_.geometry.input_size();
    const BundleLevel& top = tables_.levels.front();
    std::ranges::fill(pair_.span(), 0.0F);
    plane_scales_.clear();
    for (Index lane = 0; lane * size < std::ssize(planes); ++lane) {
        const std::span<const float> plane = planes.subspan(lane * size, size);
        const float gain = 1 / plane_scales_.emplace_back(magnitude_of(plane));
        const Index* source = tables_.sources.data();
        for (Index y = 0; y < top.grid.lines; ++y) {
            for (Index x = 0; x < top.grid.columns; ++x, ++source) {
                pair_[top.grid.row(y, x) + lane] = *source < 0 ? 0 : plane[*source] * gain;
            }
        }
    }
    end_phase(Phase::Pad);
    if (order_zero_map != nullptr) {
        average(top, 1, order_zero_map);
    }
    if (tables_.geometry.paths.order >= 1) {
        transform_pair(top, input_spectrum_.data(), work_.data());
    }
    loaded_planes_ = planes.data();
}

void BundleCascade::propagate(const float* half_spectrum, std::span<const BundleWavelet> wavelets,
                              const BundleLevel& level, float* maps) {
    float* half_pair = pair_.data();
    for (const BundleWavelet& wavelet : wavelets) {
        kernels_.filter_bundle(wavelet, half_spectrum, work_.data());
        end_phase(Phase::Filter);
        kernels_.fft_modulus(level.fft, work_.data(), work_.data(), half_pair, fft_scratch_.data());
        end_phase(Phase::FftAndModulus);
        half_pair += kernels_.lanes;
    }
    if (wavelets.size() == 1) {
        kernels_.clear_half(level.grid.lines * level.grid.pitch(), half_pair);
    }
    average(level, std::ssize(wavelets), maps);
}

void BundleCascade::average(const BundleLevel& level, Index halves, float* maps) {
    const ScatterGeometry& geometry = tables_.geometry;
    const Index lanes = kernels_.lanes;
    for (Index y = 0; y < level.grid.lines; ++y) {
        kernels_.banded_low_pass(level.horizontal_low_pass, pair_.data() + level.grid.row(y, 0), halves,
                                 narrowed_.data() + row_offset(y * averaged_pitch(geometry.columns), lanes));
    }
    for (Index x = 0; x < geometry.columns.outputs; ++x) {
        kernels_.banded_low_pass(level.vertical_low_pass, narrowed_.data() + row_offset(x, lanes), halves,
                                 averaged_.data() + row_offset(x * averaged_pitch(geometry.rows), lanes));
    }
    for (Index half = 0; half < halves; ++half) {
        kernels_.store_bundle(averaged_.data() + half * lanes, tables_.outputs, plane_scales_,
                              maps + half * geometry.map_size(), geometry.output_size());
    }
    end_phase(Phase::LowPass);
}

void BundleCascade::transform_pair(const BundleLevel& level, float* first_spectrum, float* second_spectrum) {
    kernels_.fft(level.fft, pair_.data(), pair_.data(), fft_scratch_.data());
    kernels_.separate_pair(pair_.data(), level.mirrored_rows, level.grid.lines * level.grid.half_columns(),
                           first_spectrum, second_spectrum);
    end_phase(Phase::Fft);
}

}  // namespace scatterscope::cpu
