#pragma once

// DFTs of a few points in registers, in natural order: v[k] = Σ v[n]·exp(Sign·2πi·nk/R).

#include "engine/backends/cuda/module/kernels/grid.cuh"

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not device functions.
namespace scatterscope::cuda {

constexpr int forward_sign = -1;
constexpr int inverse_sign = 1;

__device__ __forceinline__ Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
}
__device__ __forceinline__ Complex operator-(Complex a, Complex b) {
    return {a.re - b.re, a.im - b.im};
}
__device__ __forceinline__ Complex times(Complex a, float gain) {
    return {a.re * gain, a.im * gain};
}

__device__ __forceinline__ Complex times(Complex a, float re, float im) {
    return {a.re * re - a.im * im, a.re * im + a.im * re};
}

/// sum + gain·z
__device__ __forceinline__ Complex multiply_add(float gain, Complex z, Complex sum) {
    return {sum.re + gain * z.re, sum.im + gain * z.im};
}

/// Sign·i·z
template <int Sign>
__device__ __forceinline__ Complex quarter_turn(Complex z) {
    return Sign > 0 ? Complex{-z.im, z.re} : Complex{z.im, -z.re};
}

/// By their Taylor series, since `std::cos` is not a constant expression.
template <int R>
struct UnitRoots {
    __host__ __device__ constexpr UnitRoots() {
        for (int k = 0; k < R; ++k) {
            const double angle = 6.283185307179586 * (2 * k > R ? k - R : k) / R;
            double term = 1;
            double sums[2] = {0, 0};
            for (int power = 0; power < 40; term *= angle / ++power) {
                sums[power % 2] += power % 4 < 2 ? term : -term;
            }
            cos[k] = static_cast<float>(sums[0]);
            sin[k] = static_cast<float>(sums[1]);
        }
    }

    float cos[R]{};
    float sin[R]{};
};

/// The whole power of the smallest prime where another prime is left, so that no twiddles are needed.
__host__ __device__ constexpr int first_factor(int size) {
    int prime = 2;
    while (size % prime != 0) {
        ++prime;
    }
    int power = prime;
    while (size % (power * prime) == 0) {
        power *= prime;
    }
    if (power < size) {
        return power;
    }
    return prime == 2 && size > 4 ? 4 : prime;
}

__host__ __device__ constexpr bool coprime(int a, int b) {
    return b == 0 ? a == 1 : coprime(b, a % b);
}

template <int R, int Sign>
__device__ __forceinline__ void dft(Complex (&v)[R]);

/// Sums meet cosines, and differences sines.
template <int R, int Sign>
__device__ __forceinline__ void odd_prime_dft(Complex (&v)[R]) {
    constexpr UnitRoots<R> roots;
    Complex sums[R / 2];
    Complex differences[R / 2];
    const Complex first = v[0];
#pragma unroll
    for (int n = 1; n <= R / 2; ++n) {
        sums[n - 1] = v[n] + v[R - n];
        differences[n - 1] = v[n] - v[R - n];
        v[0] = v[0] + sums[n - 1];
    }
#pragma unroll
    for (int k = 1; k <= R / 2; ++k) {
        Complex even = first;
        Complex odd = times(differences[0], roots.sin[k]);
#pragma unroll
        for (int n = 1; n <= R / 2; ++n) {
            even = multiply_add(roots.cos[n * k % R], sums[n - 1], even);
            if (n > 1) {
                odd = multiply_add(roots.sin[n * k % R], differences[n - 1], odd);
            }
        }
        v[Sign > 0 ? k : R - k] = {even.re - odd.im, even.im + odd.re};
        v[Sign > 0 ? R - k : k] = {even.re + odd.im, even.im - odd.re};
    }
}

/// Good-Thomas if A and B are coprime, and Cooley-Tukey otherwise.
template <int A, int B, int Sign>
__device__ __forceinline__ void composite_dft(Complex (&v)[A * B]) {
    constexpr int size = A * B;
    constexpr UnitRoots<size> roots;
    constexpr bool prime_factor = coprime(A, B);
    Complex grid[A][B];
#pragma unroll
    for (int b = 0; b < B; ++b) {
        Complex column[A];
#pragma unroll
        for (int a = 0; a < A; ++a) {
            column[a] = v[prime_factor ? (a * B + b * A) % size : a * B + b];
        }
        dft<A, Sign>(column);
#pragma unroll
        for (int a = 0; a < A; ++a) {
            const int turn = a * b;
            if (prime_factor || turn == 0) {
                grid[a][b] = column[a];
            } else if (4 * turn == size) {
                grid[a][b] = quarter_turn<Sign>(column[a]);
            } else {
                grid[a][b] = times(column[a], roots.cos[turn], Sign * roots.sin[turn]);
            }
        }
    }
#pragma unroll
    for (int a = 0; a < A; ++a) {
        dft<B, Sign>(grid[a]);
    }
#pragma unroll
    for (int k = 0; k < size; ++k) {
        v[k] = grid[k % A][prime_factor ? k % B : k / A];
    }
}

template <int R, int Sign>
__device__ __forceinline__ void dft([[maybe_unused]] Complex (&v)[R]) {
    if constexpr (R == 2) {
        const Complex first = v[0];
        v[0] = first + v[1];
        v[1] = first - v[1];
    } else if constexpr (R == 4) {
        const Complex a = v[0] + v[2];
        const Complex b = v[0] - v[2];
        const Complex c = v[1] + v[3];
        const Complex d = quarter_turn<Sign>(v[1] - v[3]);
        v[0] = a + c;
        v[1] = b + d;
        v[2] = a - c;
        v[3] = b - d;
    } else if constexpr (R > 2) {
        constexpr int factor = first_factor(R);
        if constexpr (factor == R) {
            odd_prime_dft<R, Sign>(v);
        } else {
            composite_dft<factor, R / factor, Sign>(v);
        }
    }
}

}  // namespace scatterscope::cuda
// NOLINTEND(modernize-avoid-c-arrays)
