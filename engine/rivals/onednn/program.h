#pragma once

#include <unordered_map>

#include "engine/backends/plan.h"
#include "engine/core/stage.h"
#include "engine/rivals/onednn/versions.h"

namespace scatterscope::onednn {

using Tag = dnnl::memory::format_tag;

inline dnnl::memory::desc floats(const Shape& shape, Tag tag) {
    return {shape, dnnl::memory::data_type::f32, tag};
}

/// oneDNN's operations with their arguments, grouped by layer, to be run again and again.
class Program {
public:
    using Arguments = std::unordered_map<int, dnnl::memory>;

    explicit Program(const dnnl::engine& engine) : engine_(engine), stream_(engine) {}

    void begin(Stage stage) { sections_.push_back({std::move(stage)}); }
    void add(const dnnl::primitive& operation, Arguments arguments) {
        sections_.back().calls.emplace_back(operation, std::move(arguments));
    }
    void copy(const dnnl::memory& from, const dnnl::memory& to) {
        add(dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}});
    }

    /// `data` itself if it is already laid out so, or else a copy that is made at each run.
    [[nodiscard]] dnnl::memory arranged(const dnnl::memory& data, const dnnl::memory::desc& layout) {
        if (data.get_desc() == layout) {
            return data;
        }
        dnnl::memory rearranged(layout, engine_);
        copy(data, rearranged);
        return rearranged;
    }

    /// The same, with the copy made once, now.
    [[nodiscard]] dnnl::memory arranged_now(dnnl::memory data, const dnnl::memory::desc& layout) {
        if (data.get_desc() == layout) {
            return data;
        }
        dnnl::memory rearranged(layout, engine_);
        dnnl::reorder(data, rearranged).execute(stream_, data, rearranged);
        stream_.wait();
        return rearranged;
    }

    /// `timer` may be null.
    void run(const Job& job, StepTimer* timer) {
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

private:
    struct Section {
        Stage stage;
        std::vector<std::pair<dnnl::primitive, Arguments>> calls;
    };

    dnnl::engine engine_;
    dnnl::stream stream_;
    std::vector<Section> sections_;
};

}  // namespace scatterscope::onednn
