#pragma once

#include <fitsio.h>

#include <array>
#include <memory>
#include <string>

namespace scatterscope {

struct CloseFits {
    void operator()(fitsfile* file) const {
        int ignored = 0;
        fits_close_file(file, &ignored);
    }
};

using FitsHandle = std::unique_ptr<fitsfile, CloseFits>;

inline std::string fits_failure(int status) {
    std::array<char, FLEN_STATUS> text{};
    fits_get_errstatus(status, text.data());
    fits_clear_errmsg();
    return text.data();
}

inline std::string text_keyword(fitsfile* file, const char* name) {
    int status = 0;
    std::array<char, FLEN_VALUE> text{};
    fits_read_key(file, TSTRING, name, text.data(), nullptr, &status);
    return text.data();
}

inline double keyword(fitsfile* file, const char* name, double fallback) {
    int status = 0;
    double value = 0;
    return fits_read_key(file, TDOUBLE, name, &value, nullptr, &status) == 0 ? value : fallback;
}

}  // namespace scatterscope
