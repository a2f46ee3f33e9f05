#include "ui/synthesis/live_synthesis.h"

namespace scatterscope::ui {
namespace {

constexpr double least_frame_ms = 16;
constexpr double least_spectra_ms = 150;

NoiseModel noise_of(const SynthesisGoal& goal, const LoadedImage& image) {
    if (goal.noise_files.isEmpty()) {
        return NoiseModel::parse(goal.noise_sigma.toStdString());
    }
    return NoiseModel::read(native_list(goal.noise_files), native(image.path), image.values.shape(),
                            image.fits.get(), image.options);
}

}  // namespace

void LiveSynthesis::start(const std::shared_ptr<const Outcome>& outcome, const ViewSettings& view,
                          const SynthesisGoal& goal, const Omission& omission, std::uint32_t seed,
                          Index iterations) {
    started_ = false;
    runner_.start([=, this](const Job& job, const TaskRunner::Deliver& deliver) {
        SynthesisOptions options{omission, goal.kind == SynthesisGoal::Kind::FillGaps};
        if (goal.kind == SynthesisGoal::Kind::RemoveNoise) {
            options.noise = noise_of(goal, *outcome->image);
        }
        std::vector<Tensor> page;
        page.push_back(copy_of_page(outcome->image->values, view.batch_index));
        SynthesisTarget target(outcome->result.request, page, std::move(options), job);
        SynthesisFrame frame(outcome, view, std::make_shared<Synthesizer>(std::move(target), Shape(), 2, job),
                             job);
        frame.report.syntheses = {frame.synthesizer->start(seed, job)};
        improve(std::move(frame), iterations, job, deliver);
    });
}

void LiveSynthesis::resume(Index iterations) {
    runner_.start([this, frame = frame_, iterations](const Job& job, const TaskRunner::Deliver& deliver) {
        improve(*frame, iterations, job, deliver);
    });
}

void LiveSynthesis::clear() {
    started_ = false;
    frame_.reset();
    emit frame_changed();
}

/// It runs on the worker, so only what it delivers may touch the members.
void LiveSynthesis::improve(SynthesisFrame frame, Index iterations, const Job& job,
                            const TaskRunner::Deliver& deliver) {
    std::weak_ptr<void> on_its_way;  // A window that is behind gets no more frames to queue.
    Stopwatch since_last;
    Stopwatch since_spectra;
    const auto show = [&](const Synthesis& synthesis, bool with_spectra) {
        frame.draw(synthesis, with_spectra, {});  // The frame of a stopped run is drawn too.
        since_spectra = with_spectra ? Stopwatch() : since_spectra;
        const auto token = std::make_shared<bool>();
        on_its_way = token;
        since_last = {};
        deliver([this, token, shown = std::make_shared<const SynthesisFrame>(frame)] {
            frame_ = shown;
            started_ = true;
            emit frame_changed();
        });
    };
    Synthesis synthesis = frame.synthesis();
    show(synthesis, true);
    frame.synthesizer->improve(synthesis, iterations, job, [&](const Synthesis& latest) {
        if (on_its_way.expired() && since_last.elapsed_ms() >= least_frame_ms) {
            show(latest, since_spectra.elapsed_ms() >= least_spectra_ms);
        } else if (frame.is_due(latest.iterations())) {
            frame.draw(latest, false, job);
        }
    });
    show(synthesis, true);
}

}  // namespace scatterscope::ui
