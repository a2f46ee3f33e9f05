#include "engine/backends/cpu/signal/line_fft.h"

#include <complex>
#include <numbers>

namespace scatterscope::cpu::SCATTERSCOPE_PRECISION {
namespace {

/// `power` is given a row and a lane. Where it is negative, the root gives way to zero.
template <class Power>
Buffer<Real> table_of_roots(Index rows, Index lanes, Index length, const Power& power) {
    Buffer<Real> table(2 * rows * lanes);
    for (Index at = 0; at < rows * lanes; ++at) {
        const Index turns = power(at / lanes, at % lanes);
        const std::complex<double> root =
            std::polar(turns < 0 ? 0.0 : 1.0, -2 * std::numbers::pi * static_cast<double>(turns % length) /
                                                  static_cast<double>(length));
        table[at + at / lanes * lanes] = static_cast<Real>(root.real());
        table[at + at / lanes * lanes + lanes] = static_cast<Real>(root.imag());
    }
    return table;
}

}  // namespace

LineFft::LineFft(Index points, Index lanes)
    : length(points), rows(ceil_div(points, lanes)), terms(points / rows), strip(rows, lanes) {
    for (FftPass& pass : strip.passes) {
        std::ranges::for_each(pass.frequencies, [](RowOffset& row) { row /= 2; });
    }
    const auto every = [&](Index step) {
        return [=](Index row, Index lane) { return lane < points ? row * step * lane : -1; };
    };
    of_terms = table_of_roots(terms, lanes, length, every(rows));
    of_chunks = table_of_roots(ceil_div(rows, chunk), lanes, length, every(chunk));
    of_rows = table_of_roots(std::min(rows, chunk), lanes, length, every(1));
    by_lane = table_of_roots(round_up(rows, lanes), lanes, length, [&](Index row, Index lane) {
        return row % lanes < points ? (row - row % lanes + lane) * (row % lanes) : -1;
    });
}

}  // namespace scatterscope::cpu::SCATTERSCOPE_PRECISION
