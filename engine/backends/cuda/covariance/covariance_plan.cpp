#include <algorithm>

#include "engine/backends/cuda/cuda_backend.h"
#include "engine/backends/cuda/device_check.h"
#include "engine/core/parallel.h"
#include "engine/steps/covariance/covariance_step.h"
#include "engine/steps/covariance/periodic_component.h"
#include "engine/steps/scatter/filters.h"

namespace scatterscope::cuda {
namespace {

using CovarianceStage = CovarianceCall::Stage;

/// For `planes` planes.
CovarianceArrays lay_out(const CovarianceLayout& layout, Index points, Index product_pieces, Pass pass,
                         Index planes, Workspace& memory) {
    const Index backward = pass == Pass::Backward ? 1 : 0;
    const Index wavelets = layout.bank.wavelet_count();
    const Index moments = 2 * layout.product_count() + wavelets + 2;
    CovarianceArrays work{.count = planes,
                          .points = points,
                          .pixel_pieces = ceil_div(points, terms_of_a_piece),
                          .product_pieces = product_pieces};
    work.spectrum = memory.take<Complex>(planes * points);
    work.jumps = memory.take<Complex>(layout.smooth_border ? planes * points : 0);
    work.convolved = memory.take<Complex>(planes * wavelets * points);
    work.moduli = backward != 0 ? memory.take<Complex>(planes * wavelets * points) : work.convolved;
    work.pixel_sums = memory.take<double>(planes * 2 * work.pixel_pieces);
    work.product_sums = memory.take<Complex>(planes * product_pieces);
    work.moments = memory.take<double>(planes * moments);
    work.moment_gradients = memory.take<float>(backward * planes * moments);
    work.spectrum_gradient = memory.take<Complex>(backward * planes * points);
    work.modulus_gradients = memory.take<Complex>(backward * planes * wavelets * points);
    return work;
}

/// For one plane, at most.
Index workspace_estimate(const CovarianceLayout& layout, Index points, Pass pass) {
    Workspace memory;
    std::ignore =
        lay_out(layout, points, layout.product_count() * ceil_div(points, terms_of_a_piece), pass, 1, memory);
    return memory.used() + Fft::most_work_bytes(layout.bank.wavelet_count() * points);
}

class CovariancePlan final : public Plan {
public:
    CovariancePlan(std::unique_ptr<Session> session, const PlanKey& key, int threads, const Job& job)
        : session_(std::move(session)),
          layout_(key.settings),
          rows_(key.input[2]),
          columns_(key.input[3]),
          planes_(leading_count(key.input, 2)),
          channels_(key.layout == Layout::ChannelsLast ? key.input[1] : 1),
          most_planes_(std::max<Index>(
              session_->limits().memory_bytes / 8 / workspace_estimate(layout_, points(), Pass::Backward),
              1)) {
        const FilterBank& bank = layout_.bank;
        std::vector<float> gains(bank.wavelet_count() * points());
        parallel_for(bank.wavelet_count(), threads, job, [&](Index number, int /*worker*/) {
            std::vector<double> spectrum(points());
            wavelet_spectrum(bank.gabor(number), {rows_, columns_, spectrum}, job);
            std::ranges::transform(spectrum, &gains[number * points()], [](double gain) {
                return std::abs(gain) > negligible_in<float>.gain ? static_cast<float>(gain) : 0.0F;
            });
        });
        gains_ = session_->store(gains);
        const MomentLists lists(layout_);
        tables_ = lists.tables([this](const auto& list) { return session_->store(list); });
        store_pieces(lists.products, gains);
        if (layout_.smooth_border) {
            const std::vector<double> of_edges = edge_gains(rows_, columns_);
            gains.assign(of_edges.begin(), of_edges.end());
            edge_gains_ = session_->store(gains);
        }
    }

    /// The first question about a batch has cuFFT plan for it.
    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int /*threads*/) const override {
        session_->activate();
        const Index size = std::min(batch * planes_, most_planes_);
        const Index rest = batch * planes_ % size;
        Workspace memory;
        std::ignore = lay_out(layout_, points(), piece_count_, pass, size, memory);
        std::ignore =
            memory.take<std::byte>(std::max(fft_work_bytes(size), rest > 0 ? fft_work_bytes(rest) : 0));
        return memory.used();
    }

    [[nodiscard]] Index device_bytes() const override { return session_->allocated_bytes(); }

    [[nodiscard]] std::string method() const override { return "covariance on cuFFT"; }

    void forward(const Forward& arrays, const Context& context) const override {
        run(Pass::Forward, {arrays.input, arrays.output, nullptr}, context);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        run(Pass::Backward, arrays, context);
    }

private:
    [[nodiscard]] Index points() const { return rows_ * columns_; }

    /// Most products are of coarse wavelets, whose gains are zero at nearly every frequency.
    void store_pieces(const std::vector<Product>& products, const std::vector<float>& gains) {
        std::vector<std::span<const unsigned>> supports;
        for (Index wavelet = 0; wavelet < tables_.wavelets; ++wavelet) {
            std::vector<unsigned> frequencies;
            for (Index k = 0; k < points(); ++k) {
                if (gains[wavelet * points() + k] != 0) {
                    frequencies.push_back(static_cast<unsigned>(k));
                }
            }
            supports.emplace_back(session_->store(frequencies), frequencies.size());
        }
        std::vector<ProductPiece> pieces;
        std::vector<int> starts{0};
        for (int product = 0; product < tables_.product_count; ++product) {
            const std::span support = supports[products[product].wavelet];
            for (Index first = 0; first < std::ssize(support); first += terms_of_a_piece) {
                pieces.push_back({product,
                                  static_cast<int>(std::min(terms_of_a_piece, std::ssize(support) - first)),
                                  support.data() + first});
            }
            starts.push_back(static_cast<int>(pieces.size()));
        }
        piece_count_ = std::ssize(pieces);
        pieces_ = session_->store(pieces);
        piece_starts_ = session_->store(starts);
    }

    [[nodiscard]] Index fft_work_bytes(Index planes) const {
        Index bytes = 0;
        for (const Fft::Kind kind : {Fft::Kind::Forward, Fft::Kind::Inverse}) {
            for (const Index count : {planes, planes * tables_.wavelets}) {
                bytes = std::max(bytes, session_->fft_work_bytes({kind, rows_, columns_, count}));
            }
        }
        return bytes;
    }

    /// Forward, `arrays.output_gradient` is the output.
    void run(Pass pass, const Backward& arrays, const Context& context) const {
        session_->activate();
        for (Index first = 0; first < context.batch * planes_; first += most_planes_) {
            Workspace memory = context.workspace;
            CovarianceArrays work = lay_out(layout_, points(), piece_count_, pass,
                                            std::min(most_planes_, context.batch * planes_ - first), memory);
            work.tables = tables_;
            work.columns = columns_;
            work.gains = gains_;
            work.edge_gains = edge_gains_;
            work.pieces = pieces_;
            work.piece_starts = piece_starts_;
            work.input = static_cast<const float*>(arrays.input);
            work.input_gradient = static_cast<float*>(arrays.input_gradient);
            work.input_planes = {channels_, channels_ * points(), first};
            work.entries = static_cast<float*>(const_cast<void*>(arrays.output_gradient));
            work.entry_planes = {channels_, channels_ * tables_.entry_count, first};
            queue(pass, work, memory.take<std::byte>(fft_work_bytes(work.count)), context.stream);
        }
    }

    void queue(Pass pass, const CovarianceArrays& work, void* fft_work, Stream stream) const {
        const auto launch = [&](std::initializer_list<CovarianceStage> stages, Phase phase) {
            for (const CovarianceStage stage : stages) {
                session_->launch(CovarianceCall{stage, work}, stream);
            }
            end_phase(phase);
        };
        const auto transform = [&](Fft::Kind kind, Complex* signals, Index each) {
            session_->run_fft({kind, rows_, columns_, work.count * each}, signals, signals, fft_work, stream);
            end_phase(Phase::Fft);
        };
        launch({CovarianceStage::SumPixels, CovarianceStage::MeasureSpread, CovarianceStage::Standardise},
               Phase::Pad);
        transform(Fft::Kind::Forward, work.spectrum, 1);
        if (layout_.smooth_border) {
            transform(Fft::Kind::Forward, work.jumps, 1);
            launch({CovarianceStage::AddJumps}, Phase::Filter);
        }
        launch({CovarianceStage::Filter}, Phase::Filter);
        transform(Fft::Kind::Inverse, work.convolved, tables_.wavelets);
        launch({CovarianceStage::Modulus}, Phase::Modulus);
        transform(Fft::Kind::Forward, work.moduli, tables_.wavelets);
        launch({CovarianceStage::SumProducts, CovarianceStage::GatherMoments}, Phase::Products);
        if (pass == Pass::Forward) {
            launch({CovarianceStage::WriteEntries}, Phase::Rest);
            return;
        }
        launch({CovarianceStage::MomentGradients, CovarianceStage::SpectrumGradients}, Phase::Products);
        transform(Fft::Kind::Inverse, work.modulus_gradients, tables_.wavelets);
        launch({CovarianceStage::MultiplyByPhase}, Phase::Modulus);
        transform(Fft::Kind::Forward, work.convolved, tables_.wavelets);
        launch({CovarianceStage::Unfilter}, Phase::Filter);
        transform(Fft::Kind::Inverse, work.spectrum_gradient, 1);
        if (layout_.smooth_border) {
            transform(Fft::Kind::Inverse, work.jumps, 1);
        }
        launch({CovarianceStage::WriteGradient}, Phase::Pad);
    }

    std::unique_ptr<Session> session_;
    CovarianceLayout layout_;
    Index rows_;
    Index columns_;
    Index planes_;    ///< Of one item.
    Index channels_;  ///< That are interleaved.
    MomentTables tables_{};
    Index most_planes_;  ///< At once, so that the caller keeps most of the device's memory.
    const float* gains_ = nullptr;
    const float* edge_gains_ = nullptr;
    Index piece_count_ = 0;
    const ProductPiece* pieces_ = nullptr;
    const int* piece_starts_ = nullptr;
};

MemoryEstimate estimate_covariance(const PlanKey& key, Index batch, int threads) {
    const CovarianceLayout layout(key.settings);
    const Index points = key.input[2] * key.input[3];
    return {MomentLists::estimated_bytes(layout) +
                static_cast<double>(points) *
                    static_cast<double>(4 * (layout.bank.wavelet_count() + 1) + Index{8} * threads),
            static_cast<double>(
                workspace_estimate(layout, points, key.backward ? Pass::Backward : Pass::Forward)) *
                static_cast<double>(batch * leading_count(key.input, 2))};
}

std::unique_ptr<Plan> plan_covariance(const PlanKey& key, int threads, const Job& job) {
    require_sound(Kernels::Covariance, key.device);
    return plan_on_device(key, [&](std::unique_ptr<Session> session) {
        return std::make_unique<CovariancePlan>(std::move(session), key, threads, job);
    });
}

}  // namespace

StepImplementation covariance() {
    return {estimate_covariance, plan_covariance, true};
}

}  // namespace scatterscope::cuda
