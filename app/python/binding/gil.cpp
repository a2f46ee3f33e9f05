#include <future>
#include <thread>

#include "app/python/binding/binding.h"

namespace scatterscope::python {
namespace {

void take_gil(PyThreadState* state) {
    try {
        PyEval_RestoreThread(state);
    } catch (...) {
        // Python is exiting, and unwinds this daemon thread, which would abort. From 3.14 it waits, as here.
        for (;;) {
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }
}

std::exception_ptr failure_of(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (...) {
        return std::current_exception();
    }
}

}  // namespace

void without_gil(const std::function<void()>& action) {
    PyThreadState* const state = PyEval_SaveThread();
    const std::exception_ptr failure = failure_of(action);
    take_gil(state);
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void with_gil(const std::function<void()>& action) {
    take_gil(PyGILState_GetThisThreadState());
    try {
        action();
    } catch (const std::exception&) {
        PyEval_SaveThread();
        throw;
    }
    PyEval_SaveThread();
}

void interruptibly(const std::function<void(const std::atomic<bool>*)>& action) {
    std::atomic<bool> stop = false;
    std::future<void> work = std::async(std::launch::async, std::cref(action), &stop);
    for (bool done = false; !done;) {
        without_gil(
            [&] { done = work.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready; });
        if (PyErr_CheckSignals() != 0) {
            stop = true;
            without_gil([&] { work.wait(); });
            throw nb::python_error();
        }
    }
    work.get();
}

}  // namespace scatterscope::python
