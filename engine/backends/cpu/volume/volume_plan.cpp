#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cpu/volume/volume_modulus.h"
#include "engine/backends/cpu/volume/volume_worker.h"

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// Small volumes get a thread each. A large one is shared, which also takes less memory.
struct VolumeTeams {
    VolumeTeams(const VolumeSizes& sizes, Index volumes, int all_threads)
        : count(sizes.voxels() <= power_of_two(17) ? std::min<Index>(all_threads, volumes) : 1),
          threads(count > 1 ? 1 : static_cast<int>(std::min<Index>(all_threads, sizes.task_count()))) {}

    Index count;
    int threads;  ///< Of each team.
};

class VolumePlan final : public Plan {
public:
    VolumePlan(const PlanKey& key, int threads, const Job& job)
        : channels_(key.input[1]), tables_(key.settings, key.input, threads, job) {}

    [[nodiscard]] Index workspace_bytes(Pass pass, Index batch, int threads) const override {
        Workspace memory;
        std::ignore = lay_out(pass, {batch, threads, {}, {}}, memory);
        return memory.used();
    }

    void forward(const Forward& arrays, const Context& context) const override {
        run(Pass::Forward, {arrays.input, arrays.output, nullptr}, context, scatter_volume<VolumeWorker>);
    }

    void backward(const Backward& arrays, const Context& context) const override {
        run(Pass::Backward, arrays, context, differentiate_volume<VolumeWorker>);
    }

private:
    [[nodiscard]] std::vector<VolumeWorker> lay_out(Pass pass, const Context& context,
                                                    Workspace& memory) const {
        const VolumeTeams teams(tables_.grid, context.batch * channels_, context.threads);
        return make_workers(teams.count, memory,
                            [&] { return VolumeWorker(tables_, pass, teams.threads, memory, context.job); });
    }

    /// Forward, `given.output_gradient` is the output.
    void run(Pass pass, const Backward& given, const Context& context, const auto& walk) const {
        Workspace memory = context.workspace;
        std::vector<VolumeWorker> workers = lay_out(pass, context, memory);
        const Index volumes = context.batch * channels_;
        const auto take = [&](Index volume, VolumeWorker& worker, const Job& job) {
            const Index first = volume * tables_.grid.voxels();
            worker.arrays = {
                static_cast<const Real*>(given.input) + first,
                static_cast<Real*>(const_cast<void*>(given.output_gradient)) +
                    volume * tables_.layout.path_count(),
                pass == Pass::Backward ? static_cast<Real*>(given.input_gradient) + first : nullptr};
            walk(tables_.layout, worker, job);
        };
        if (workers.size() > 1) {
            parallel_for(
                volumes, static_cast<int>(workers.size()), context.job,
                [&](Index volume, int worker) { take(volume, workers[worker], context.job.quiet()); });
            return;
        }
        for (Index volume = 0; volume < volumes; ++volume) {
            take(volume, workers.front(), context.job.part(volume, volume + 1, volumes));
        }
        context.job.report(1);
    }

    Index channels_;
    VolumeTables tables_;
};

MemoryEstimate estimate_volumes(const PlanKey& key, Index batch, int threads) {
    const HarmonicLayout layout(key.settings);
    const VolumeSizes sizes(key.input, scatter_kernels().lanes);
    const VolumeTeams teams(sizes, batch * key.input[1], threads);
    constexpr Index fft_bytes_of_a_sample = 256;
    MemoryEstimate bytes{
        static_cast<double>(fft_bytes_of_a_sample * (sizes.depth + sizes.rows + sizes.columns)),
        static_cast<double>(teams.count *
                            VolumeWorker::estimated_reals(
                                sizes, key.backward ? Pass::Backward : Pass::Forward, teams.threads)) *
            sizeof(Real)};
    for (Index number = 0; number < layout.scales * layout.degrees; ++number) {
        bytes.tables +=
            ModulusFilters::estimated_bytes(sizes, layout, number / layout.degrees, number % layout.degrees);
    }
    return bytes;
}

}  // namespace

StepImplementation scatter3d() {
    return {estimate_volumes, make_plan<VolumePlan>};
}

Tensor volume_modulus(const Tensor& volumes, Index number, const Settings& settings, const Path& path,
                      int threads, const Job& job) {
    const Index degree = path.wavelets.front().l;
    const VolumeTables tables(settings, volumes.shape(), threads, job.quiet(), degree);
    Workspace counted;
    std::ignore = VolumeWorker(tables, Pass::Forward, threads, counted, job);
    Buffer<std::byte> storage(counted.used());
    Workspace memory(storage.data(), storage.size());
    VolumeWorker worker(tables, Pass::Forward, threads, memory, job);
    worker.arrays.input = &volumes.values<Real>()[number * tables.grid.voxels()];
    worker.load();
    worker.take_modulus({1, path.wavelets.front().j, degree});
    if (path.order() > 1) {
        worker.transform_modulus({1, path.wavelets.front().j, degree});
        worker.take_modulus({2, path.wavelets.back().j, degree});
    }
    Tensor modulus({1, 1, tables.grid.depth, tables.grid.rows, tables.grid.columns}, volumes.dtype());
    worker.copy_modulus(modulus.values<Real>().data());
    return modulus;
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
