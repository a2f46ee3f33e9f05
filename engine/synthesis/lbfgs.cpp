#include "engine/synthesis/lbfgs.h"

#include <lbfgs.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <memory>
#include <new>

namespace scatterscope {
namespace {

/// An exception must not unwind libLBFGS, which is C, so it waits here until that has returned.
struct Callbacks {
    static double on_evaluation(void* self, const double* point, double* gradient, int count,
                                double /*step*/) {
        auto& own = *static_cast<Callbacks*>(self);
        std::fill_n(gradient, count, 0.0);  // The library may pad its arrays.
        try {
            if (!own.failure) {
                return own.evaluate({point, own.size}, {gradient, own.size});
            }
        } catch (...) {
            own.failure = std::current_exception();
            std::fill_n(gradient, count, 0.0);
        }
        return std::numeric_limits<double>::lowest();  // A flat minimum ends the line search at once.
    }

    static int on_iteration(void* self, const double* /*point*/, const double* /*gradient*/, double /*value*/,
                            double /*point_norm*/, double /*gradient_norm*/, double /*step*/, int /*count*/,
                            int /*iteration*/, int /*evaluations*/) {
        auto& own = *static_cast<Callbacks*>(self);
        try {
            return own.failure || !own.go_on() ? 1 : 0;
        } catch (...) {
            own.failure = std::current_exception();
            return 1;
        }
    }

    const Evaluate& evaluate;
    const std::function<bool()>& go_on;
    std::size_t size;
    std::exception_ptr failure;
};

}  // namespace

void minimise(std::span<const double> start, const Evaluate& evaluate, const std::function<bool()>& go_on) {
    const auto count = static_cast<int>(start.size());
    const std::unique_ptr<double, void (*)(double*)> point(lbfgs_malloc(count), lbfgs_free);
    if (!point) {
        throw std::bad_alloc();
    }
    std::ranges::copy(start, point.get());
    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.m = 10;
    parameters.epsilon = 0;
    parameters.max_linesearch = 20;
    Callbacks callbacks{evaluate, go_on, start.size(), {}};
    const int status = lbfgs(count, point.get(), nullptr, Callbacks::on_evaluation, Callbacks::on_iteration,
                             &callbacks, &parameters);
    if (callbacks.failure) {
        std::rethrow_exception(callbacks.failure);
    }
    if (status == LBFGSERR_OUTOFMEMORY) {
        throw std::bad_alloc();
    }
}

}  // namespace scatterscope
