#include <algorithm>
#include <array>
#include <ranges>

#include "engine/rivals/onednn/graph.h"

// oneDNN takes its thread count from OpenMP, on the calling thread. This is all that is needed of omp.h.
extern "C" void omp_set_num_threads(int count);
extern "C" int omp_get_max_threads();

namespace scatterscope::onednn {
namespace {

/// The count would otherwise stay, for whatever else uses OpenMP on this thread, such as PyTorch.
class OpenMpThreads : Uncopyable {
public:
    explicit OpenMpThreads(int count) { omp_set_num_threads(count); }
    ~OpenMpThreads() { omp_set_num_threads(before_); }

private:
    int before_ = omp_get_max_threads();
};

std::span<float> values_of(const dnnl::memory& plain) {
    return {static_cast<float*>(plain.get_data_handle()), plain.get_desc().get_size() / sizeof(float)};
}

/// oneDNN sizes its operations for the threads that they are planned with, so it keeps to those.
class OneDnnPlan final : public NetworkPlan {
public:
    OneDnnPlan(const PlanKey& key, int threads, const Job& job)
        : threads_(threads), batch_(key.input[0]), graph_(key, job) {}

    void forward(const Forward& arrays, const Context& context) const override {
        const OpenMpThreads own(threads_);
        classify(arrays.input, context.job, context.timer);
        std::ranges::copy(values_of(graph_.output), static_cast<float*>(arrays.output));
    }

    void backward(const Backward& arrays, const Context& context) const override {
        const OpenMpThreads own(threads_);
        classify(arrays.input, context.job.part(0, 1.0 / 3), context.timer);
        const std::span<float> gradient = values_of(graph_.output_gradient);
        if (graph_.network.classifies()) {
            take_loss(gradient);
        } else {
            std::copy_n(static_cast<const float*>(arrays.output_gradient), gradient.size(), gradient.begin());
        }
        graph_.input_gradient.set_data_handle(arrays.input_gradient);
        graph_.backward.run(context.job.part(1.0 / 3, 1), context.timer);
    }

    [[nodiscard]] std::vector<float> weight_gradients() const override {
        const OpenMpThreads own(threads_);
        std::vector<float> all;
        for (const dnnl::memory& gradient : std::views::reverse(graph_.weight_gradients)) {
            const Shape shape = dims_of(gradient.get_desc());
            const dnnl::memory plain = graph_.backward.arranged_now(
                gradient,
                floats(shape, std::array{Tag::a, Tag::ab, Tag::abc, Tag::abcd}.at(shape.size() - 1)));
            std::ranges::copy(values_of(plain), std::back_inserter(all));
        }
        return all;
    }

private:
    /// The mean cross-entropy's gradient at the logits is (p − one-hot) / batch.
    void take_loss(std::span<float> gradient) const {
        const std::span<const float> probabilities = values_of(graph_.output);
        const Index classes = std::ssize(gradient) / batch_;
        for (Index at = 0; at < std::ssize(gradient); ++at) {
            gradient[at] =
                (probabilities[at] - (at % classes == graph_.network.label(at / classes) ? 1.0F : 0.0F)) /
                static_cast<float>(batch_);
        }
    }

    void classify(const void* input, const Job& job, StepTimer* timer) const {
        graph_.input.set_data_handle(const_cast<void*>(input));
        graph_.forward.run(job, timer);
    }

    int threads_;
    Index batch_;
    mutable Graph graph_;
};

}  // namespace
}  // namespace scatterscope::onednn

void scatterscope_plan_network(const scatterscope::PlanKey& key, int threads, const scatterscope::Job& job,
                               std::unique_ptr<scatterscope::Plan>& plan) {
    const scatterscope::onednn::OpenMpThreads own(threads);
    try {
        plan = std::make_unique<scatterscope::onednn::OneDnnPlan>(key, threads, job);
    } catch (const dnnl::error& error) {
        throw std::runtime_error(std::string("oneDNN ") + error.what() +
                                 (error.status == dnnl_out_of_memory ? "; lower the batch" : ""));
    }
}
