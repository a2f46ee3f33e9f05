#include "ui/synthesis/live_synthesis.h"

#include "ui/controls/images.h"
#include "ui/document/row_images.h"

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

void draw(SynthesisFrame& frame, const Synthesis& synthesis) {
    frame.report.syntheses = {synthesis};
    const QString title = frame.report.texture ? "New texture" : "Reconstruction";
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

void LiveSynthesis::start(const std::shared_ptr<const Outcome>& outcome, Index page, const Omission& omission,
                          std::uint32_t seed, Index iterations) {
    started_ = false;
    runner_.start([=, this](const Job& job, const TaskRunner::Deliver& deliver) {
        const Request& request = outcome->result.request;
        const LoadedImage& image = *outcome->image;
        const auto synthesizer = std::make_shared<Synthesizer>(
            SynthesisTarget(request, page_of(image.values, page), omission, job), Shape(), 2, job);
        SynthesisFrame frame{.report = {request, image.provenance(), omission, *synthesizer},
                             .synthesizer = synthesizer};
        QString title = "Original: " + image.file_name();
        if (image.values.shape()[0] > 1) {
            frame.report.page = page;
            title += QString(", page %1").arg(page);
        }
        frame.original = exhibit_of(title, synthesizer->target().originals.front(), frame.report.shown);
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
        draw(frame, synthesis);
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
        } else if (is_due(frame.animation, latest.iterations())) {
            draw(frame, latest);
        }
    });
    show(synthesis);
}

}  // namespace scatterscope::ui
