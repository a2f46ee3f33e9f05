#include <algorithm>
#include <array>
#include <ranges>

#include "engine/backends/cpu/onednn/entry.h"
#include "engine/backends/cpu/onednn/graph.h"

// oneDNN takes its thread count from OpenMP, on the calling thread. This is all that is needed of omp.h.
extern "C" void omp_set_num_threads(int count);

namespace scatterscope::cpu::onednn {
namespace {

std::span<float> values_of(const dnnl::memory& plain) {
    return {static_cast<float*>(plain.get_data_handle()), plain.get_desc().get_size() / sizeof(float)};
}

class NetPlan final : public StepPlan {
public:
    NetPlan(const StepProblem& problem, const Job& job)
        : threads_(problem.threads), batch_(problem.input[0]), graph_(problem, job) {}

    void execute(const Forward& arrays, const Job& job) override {
        omp_set_num_threads(threads_);
        graph_.input.set_data_handle(const_cast<float*>(arrays.input.data<float>()));
        graph_.forward.run(job, breakdown_of(arrays.probe));
        std::ranges::copy(values_of(graph_.probabilities), arrays.output.values<float>().begin());
    }

    /// The mean cross-entropy's gradient at the logits is (p − one-hot) / batch.
    void backward(const Backward& arrays, const Job& job) override {
        omp_set_num_threads(threads_);
        const std::span<const float> probabilities = values_of(graph_.probabilities);
        const std::span<float> gradient = values_of(graph_.logit_gradient);
        const Index classes = std::ssize(gradient) / batch_;
        for (Index at = 0; at < std::ssize(gradient); ++at) {
            gradient[at] =
                (probabilities[at] - (at % classes == graph_.network.label(at / classes) ? 1.0F : 0.0F)) /
                static_cast<float>(batch_);
        }
        graph_.input_gradient.set_data_handle(arrays.input_gradient.values<float>().data());
        graph_.backward.run(job, breakdown_of(arrays.probe));
    }

    std::vector<float> weight_gradients() override {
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
    int threads_;
    Index batch_;
    Graph graph_;
};

}  // namespace
}  // namespace scatterscope::cpu::onednn

void scatterscope_plan_network(const scatterscope::StepProblem& problem, const scatterscope::Job& job,
                               std::unique_ptr<scatterscope::StepPlan>& plan) {
    omp_set_num_threads(problem.threads);
    try {
        plan = std::make_unique<scatterscope::cpu::onednn::NetPlan>(problem, job);
    } catch (const dnnl::error& error) {
        throw std::runtime_error(std::string("oneDNN ") + error.what() +
                                 (error.status == dnnl_out_of_memory ? "; lower the batch" : ""));
    }
}
