#include <unistd.h>

#include <future>

#include "app/python/binding/binding.h"

namespace scatterscope::python {

void without_gil(const std::function<void()>& action) {
    std::exception_ptr failure;
    PyThreadState* const state = PyEval_SaveThread();
    try {
        action();
    } catch (...) {
        failure = std::current_exception();
    }
    try {
        PyEval_RestoreThread(state);
    } catch (...) {
        // Python is exiting, and unwinds this daemon thread, which would abort. From 3.14 it waits, as here.
        for (;;) {
            pause();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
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
