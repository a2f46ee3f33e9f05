#include "engine/core/fftw.h"

#include <fftw3.h>

#include <mutex>

#include "engine/system/threads.h"

namespace scatterscope {
namespace {

template <class T>
struct Fftw;

template <>
struct Fftw<float> {
    using Plan = fftwf_plan;
    using Complex = fftwf_complex;
    static constexpr auto plan = fftwf_plan_dft;
    static constexpr auto execute = fftwf_execute_dft;
    static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
    using Plan = fftw_plan;
    using Complex = fftw_complex;
    static constexpr auto plan = fftw_plan_dft;
    static constexpr auto execute = fftw_execute_dft;
    static constexpr auto destroy = fftw_destroy_plan;
};

[[gnu::constructor]] void guard_planner() {
    // FFTW's own lock also covers a host program's calls, unless that links FFTW's OpenMP library.
    fftw_make_planner_thread_safe();
    fftwf_make_planner_thread_safe();
}

}  // namespace

template <class T>
FftwPlan<T>::FftwPlan(const Shape& lengths, FftDirection direction) {
    // Estimating leaves these pages untouched, is quick, and picks the same algorithm every time.
    Buffer<std::complex<T>> example(element_count(lengths));
    const std::vector<int> sides(lengths.begin(), lengths.end());
    auto* const values = reinterpret_cast<Fftw<T>::Complex*>(example.data());
    // A child that was forked while another thread was planning would find FFTW's lock taken for good.
    std::unique_lock lock(os::fork_safe_mutex());
    const auto plan = Fftw<T>::plan(static_cast<int>(sides.size()), sides.data(), values, values,
                                    static_cast<int>(direction), FFTW_ESTIMATE);
    lock.unlock();
    plan_.reset(plan, [](auto* finished) {
        const std::scoped_lock guard(os::fork_safe_mutex());
        Fftw<T>::destroy(finished);
    });
}

template <class T>
void FftwPlan<T>::execute(std::complex<T>* values) const {
    auto* const data = reinterpret_cast<Fftw<T>::Complex*>(values);
    Fftw<T>::execute(static_cast<Fftw<T>::Plan>(plan_.get()), data, data);
}

template class FftwPlan<float>;
template class FftwPlan<double>;

}  // namespace scatterscope
