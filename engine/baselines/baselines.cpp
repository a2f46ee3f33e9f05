#include "engine/baselines/baselines.h"

#include <algorithm>

namespace scatterscope {
namespace {

bool has_fft(const std::vector<Step>& steps) {
    return std::ranges::count(steps, &fft_step(), &Step::definition) > 0;
}

bool is_network(const StepDefinition& definition) {
    return &definition == &net_step() || &definition == &small_net_step();
}

}  // namespace

bool is_baseline(const StepDefinition& definition) {
    return &definition == &fft_step() || is_network(definition);
}

bool ends_in_network(const std::vector<Step>& steps) {
    return !steps.empty() && is_network(*steps.back().definition);
}

void require_timeable(const std::vector<Step>& steps, Layout layout) {
    if (has_fft(steps) && (steps.size() > 1 || layout != Layout::ChannelsFirst)) {
        throw Refusal("fft is timed alone and with --layout nchw");
    }
    if (std::ranges::count_if(steps, [](const Step& step) { return is_network(*step.definition); }) >
        (ends_in_network(steps) ? 1 : 0)) {
        throw Refusal("net must be the last step");
    }
}

void require_results(const std::vector<Step>& steps) {
    if (has_fft(steps)) {
        throw Refusal("fft is for timing only; use it with scatterscope-cli bench");
    }
}

void require_maps(const std::vector<Step>& steps) {
    require_results(steps);
    if (std::ranges::any_of(steps, [](const Step& step) { return is_network(*step.definition); })) {
        throw Refusal(
            "net gives no maps; use it with scatterscope-cli run or bench, or the profiler's presets");
    }
}

}  // namespace scatterscope
