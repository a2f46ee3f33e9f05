#include "ui/synthesis/live_synthesis.h"

#include "ui/controls/images.h"
#include "ui/document/row_images.h"
#include "ui/explorer/signal_strips.h"

namespace scatterscope::ui {
namespace {

constexpr double least_frame_ms = 16;

std::vector<Tensor> page_of(const Tensor& images, Index page) {
    std::vector<Tensor> one;
    one.push_back(copy_of_page(images, page));
    return one;
}

Exhibit exhibit_of(const QString& title, const Tensor& image, const ValueRange& shown) {
    return {title, Scene::of(to_image(image_picture(image, 0, {shown}))),
            Legend::of_scale({shown, ColourMap::Grey})};
}

/// Its colours are fixed, so that it fades as the image comes back.
Exhibit difference_of(const Tensor& image, const Tensor& original, const ValueRange& shown) {
    const Index planes = image.plane_count() == 3 ? 3 : 1;
    Tensor mean({image.rows(), image.columns()});
    const std::span<float> sums = mean.values<float>();
    std::ranges::fill(sums, 0.0F);
    for (Index plane = 0; plane < planes; ++plane) {
        const float* wanted = original.plane<float>(plane).data();
        std::ranges::transform(sums, image.plane<float>(plane), sums.begin(), [&](float sum, float value) {
            return sum + (value - *wanted++) / static_cast<float>(planes);
        });
    }
    const double reach = (shown.high - shown.low) / 4;
    const ColourScale scale{{-reach, reach}, ColourMap::Signed};
    return {planes == 3 ? "Difference, mean of the channels" : "Difference",
            Scene::of(to_image(map_picture(mean, 0, scale))), Legend::of_scale(scale)};
}

/// Most of the change comes early, so frames grow farther apart.
bool is_due(const std::vector<AnimationFrame>& animation, Index iteration) {
    return animation.empty() || iteration > animation.back().iteration + animation.back().iteration / 16;
}

/// Draws signals as the Signal tab would, with a local average whatever is matched.
auto strip_maker(const Request& matched, double sample_rate, ViewSettings view) {
    Request request{.threads = matched.threads};
    if (const Index position = position_of(StepRole::Transform, matched.steps);
        position < std::ssize(matched.steps)) {
        request.steps = {matched.steps[position].with("average", "local").with("order", Index{1})};
    }
    view.batch_index = 0;
    return [=, executor = std::make_shared<Executor>()](const Tensor& values, const Job& job) {
        const auto signal = LoadedImage::of({.values = copy_of(values), .sample_rate = sample_rate}, {}, {});
        const MapSet maps(std::make_shared<const Outcome>(signal, request, *executor, job), view);
        return std::array{waveform_strip(signal, 0, view.channel), first_order_strip(maps)};
    };
}

void draw(SynthesisFrame& frame, const Synthesis& synthesis, const Job& job) {
    frame.report.syntheses = {synthesis};
    const QString title = frame.report.texture ? "New texture" : "Reconstruction";
    if (frame.strips_of) {
        std::ranges::move(frame.strips_of(*synthesis.image, job.quiet()), frame.strips.begin() + 2);
        frame.strips[2].title = title;
        frame.strips[2].scale.range = frame.strips[2].scale.range.joined(frame.strips[0].scale.range);
        frame.strips[3].scale = frame.strips[1].scale;
        return;
    }
    frame.result = exhibit_of(
        synthesis.psnr_db ? QString("%1, PSNR %2 dB").arg(title).arg(*synthesis.psnr_db, 0, 'f', 1) : title,
        *synthesis.image, frame.report.shown);
    frame.difference =
        difference_of(*synthesis.image, frame.synthesizer->target().originals.front(), frame.report.shown);
    if (is_due(frame.animation, synthesis.iterations())) {
        frame.animation.emplace_back(frame.result.scene.layers.front().reduced, synthesis.iterations());
    }
}

}  // namespace

void LiveSynthesis::start(const std::shared_ptr<const Outcome>& outcome, const ViewSettings& view,
                          const Omission& omission, std::uint32_t seed, Index iterations) {
    started_ = false;
    runner_.start([=, this](const Job& job, const TaskRunner::Deliver& deliver) {
        const Request& request = outcome->result.request;
        const LoadedImage& image = *outcome->image;
        const Index page = view.batch_index;
        const auto synthesizer = std::make_shared<Synthesizer>(
            SynthesisTarget(request, page_of(image.values, page), omission, job), Shape(), 2, job);
        SynthesisFrame frame{.report = {request, image.provenance(), omission, *synthesizer},
                             .synthesizer = synthesizer};
        QString title = "Original: " + image.file_name();
        if (image.values.shape()[0] > 1) {
            frame.report.page = page;
            title += QString(", page %1").arg(page);
        }
        const Tensor& original = synthesizer->target().originals.front();
        if (outcome->is_signal()) {
            frame.report.sample_rate = SynthesisReport::rate_after_sizing(request, image.signature);
            frame.strips_of = strip_maker(request, frame.report.sample_rate, view);
            frame.strips.resize(4);
            std::ranges::move(frame.strips_of(original, job.quiet()), frame.strips.begin());
            frame.strips[0].title = title;
        } else {
            frame.original = exhibit_of(title, original, frame.report.shown);
        }
        frame.report.syntheses = {synthesizer->start(seed, job)};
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
    const auto show = [&](const Synthesis& synthesis) {
        draw(frame, synthesis, job);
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
    show(synthesis);
    frame.synthesizer->improve(synthesis, iterations, job, [&](const Synthesis& latest) {
        if (on_its_way.expired() && since_last.elapsed_ms() >= least_frame_ms) {
            show(latest);
        } else if (!frame.strips_of && is_due(frame.animation, latest.iterations())) {
            draw(frame, latest, job);
        }
    });
    show(synthesis);
}

}  // namespace scatterscope::ui
