#pragma once

#include "engine/backends/sites.h"

namespace scatterscope {

/// `FunctionOf` makes the function of a `Pointwise` kernel from a step's settings.
template <auto FunctionOf>
struct PointwisePlans {
    template <class Site>
    class At final : public Plan {
    public:
        explicit At(const PlanKey& key)
            : site_(key.device), input_(key.input), function_(FunctionOf(key.settings)) {}

        static MemoryEstimate estimate(const PlanKey& /*key*/, Index /*batch*/, int /*threads*/) {
            return {};
        }

        void forward(const Forward& arrays, const Context& context) const override {
            run(arrays.input, nullptr, arrays.output, context);
        }

        void backward(const Backward& arrays, const Context& context) const override {
            run(arrays.input, arrays.output_gradient, arrays.input_gradient, context);
        }

    private:
        using T = Site::Value;
        using Function = std::invoke_result_t<decltype(FunctionOf), const Settings&>;

        void run(const void* input, const void* gradient, void* result, const Context& context) const {
            site_.run({1, context.batch * leading_count(input_, 1), input_.back()},
                      Pointwise<Function, T>{function_, static_cast<const T*>(input),
                                             static_cast<const T*>(gradient), static_cast<T*>(result),
                                             input_.back()},
                      context);
        }

        Site site_;
        Shape input_;
        Function function_;
    };
};

/// Both passes of a pointwise step, on every back end.
template <auto FunctionOf>
Implementations pointwise() {
    return at_every_site<PointwisePlans<FunctionOf>::template At>();
}

}  // namespace scatterscope
