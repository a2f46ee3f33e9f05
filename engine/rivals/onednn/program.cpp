#include "engine/rivals/onednn/program.h"

namespace scatterscope::onednn {

dnnl::memory Program::arranged(const dnnl::memory& data, const dnnl::memory::desc& layout) {
    if (data.get_desc() == layout) {
        return data;
    }
    dnnl::memory rearranged(layout, engine_);
    copy(data, rearranged);
    return rearranged;
}

dnnl::memory Program::arranged_now(dnnl::memory data, const dnnl::memory::desc& layout) {
    if (data.get_desc() == layout) {
        return data;
    }
    dnnl::memory rearranged(layout, engine_);
    dnnl::reorder(data, rearranged).execute(stream_, data, rearranged);
    stream_.wait();
    return rearranged;
}

void Program::run(const Job& job, StepTimer* timer) {
    double done = 0;
    for (const auto& [stage, calls] : sections_) {
        job.check();
        for (const auto& [operation, arguments] : calls) {
            operation.execute(stream_, arguments);
        }
        stream_.wait();
        if (timer != nullptr && !calls.empty()) {
            timer->end_stage(stage);
        }
        job.report(++done / static_cast<double>(sections_.size()));
    }
}

}  // namespace scatterscope::onednn
