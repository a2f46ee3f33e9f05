#include "engine/backends/cpu/covariance/covariance_worker.h"
#include "engine/backends/cpu/cpu_backend.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Small images get a thread each. A large one is shared, which also takes less memory.
struct ImageTeams {
    ImageTeams(const Shape& input, const CovarianceLayout& layout, Index batch, int all_threads)
        : images(batch * leading_count(input, 2) / layout.fields),
          count(input[2] * input[3] <= Index{128} * 128 ? std::min<Index>(all_threads, images) : 1),
          threads(count > 1 ? 1 : static_cast<int>(std::min<Index>(all_threads, layout.modulus_count()))) {}

    Index images;
    Index count;
    int threads;  ///< Of each team.
};

class CovariancePlan final : public Plan {
public:
    CovariancePlan(const PlanKey& key, int threads, const Job& job)
        : input_(key.input), tables_(key, threads, job) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        run(Pass::Forward, context, [&](CovarianceWorker& worker, Index image) {
            worker.forward(fields_of(arrays.input, image), fields_of(arrays.mask, image),
                           static_cast<Real*>(arrays.output) + image * tables_.moments.entry_count);
        });
    }

    void backward(const Backward& arrays, const Context& context) const override {
        run(Pass::Backward, context, [&](CovarianceWorker& worker, Index image) {
            worker.backward(
                fields_of(arrays.input, image), fields_of(arrays.mask, image),
                static_cast<const Real*>(arrays.output_gradient) + image * tables_.moments.entry_count,
                static_cast<Real*>(arrays.input_gradient) + image * image_size());
        });
    }

private:
    [[nodiscard]] Index image_size() const { return tables_.layout.fields * tables_.pixels(); }

    [[nodiscard]] const Real* fields_of(const void* array, Index image) const {
        return array != nullptr ? static_cast<const Real*>(array) + image * image_size() : nullptr;
    }

    [[nodiscard]] std::vector<CovarianceWorker> lay_out(Pass pass, const Context& context,
                                                        Workspace& memory) const {
        const ImageTeams teams(input_, tables_.layout, context.batch, context.threads);
        return make_workers(teams.count, memory, [&] {
            return CovarianceWorker(tables_, pass, teams.threads, memory, context.job);
        });
    }

    template <class Visit>
    void run(Pass pass, const Context& context, const Visit& visit) const {
        Workspace memory = context.workspace;
        std::vector<CovarianceWorker> workers = lay_out(pass, context, memory);
        const Index images = ImageTeams(input_, tables_.layout, context.batch, context.threads).images;
        if (workers.size() > 1) {
            parallel_for(images, static_cast<int>(workers.size()), context.job,
                         [&](Index image, int worker) { visit(workers[worker], image); });
            return;
        }
        for (Index image = 0; image < images; ++image) {
            visit(workers.front(), image);
            context.job.report(fraction_done(image + 1, images));
        }
    }

    Shape input_;
    CovarianceTables tables_;
};

MemoryEstimate estimate_covariance(const PlanKey& key, Index batch, int threads) {
    const ImageTeams teams(key.input, CovarianceLayout(key.settings, key.input[1]), batch, threads);
    return {CovarianceTables::estimated_bytes(key),
            static_cast<double>(teams.count * CovarianceWorker::estimated_reals(key, teams.threads)) *
                sizeof(Real)};
}

}  // namespace

StepImplementation covariance() {
    return {estimate_covariance, make_plan<CovariancePlan>};
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
