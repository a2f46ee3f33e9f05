#pragma once

#include <cmath>

#include "engine/core/host_device.h"

namespace scatterscope {

/// A complex number for code that a GPU runs too, where `std::complex` is not to be had.
template <class T>
struct alignas(2 * sizeof(T)) ComplexPair {
    T re;
    T im;

    template <class Other>
    [[nodiscard]] SCATTERSCOPE_ANYWHERE ComplexPair<Other> as() const {
        return {static_cast<Other>(re), static_cast<Other>(im)};
    }

    [[nodiscard]] SCATTERSCOPE_ANYWHERE ComplexPair conjugate() const { return {re, -im}; }
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T modulus() const { return std::sqrt(re * re + im * im); }
    /// The real part of this times the other's conjugate.
    [[nodiscard]] SCATTERSCOPE_ANYWHERE T dot(ComplexPair other) const {
        return re * other.re + im * other.im;
    }

    SCATTERSCOPE_ANYWHERE ComplexPair operator*(T factor) const { return {re * factor, im * factor}; }
    SCATTERSCOPE_ANYWHERE ComplexPair operator*(ComplexPair other) const {
        return {re * other.re - im * other.im, re * other.im + im * other.re};
    }
    SCATTERSCOPE_ANYWHERE ComplexPair operator+(ComplexPair other) const {
        return {re + other.re, im + other.im};
    }
    SCATTERSCOPE_ANYWHERE void operator+=(ComplexPair other) { *this = *this + other; }
};

}  // namespace scatterscope
