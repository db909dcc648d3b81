// What users' C expects of its surroundings. Their text arrives with the host's macros expanded, so
// it is the expanded spellings that are defined here.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
typedef long ptrdiff_t, intptr_t, intmax_t, ssize_t;
typedef unsigned long uintptr_t, uintmax_t;

// What skel/random.h takes from skel/compiler.h on the host.
#define SKEL_INLINE __forceinline__

#define SKEL_SQRTF sqrtf
#include "cuda/kernels/reach_fault.h"
#include "skel/include/skel/half.h"
#include "skel/include/skel/math.h"
#include "skel/include/skel/random.h"
#include "skel/include/skel/splat_box.h"

// The translation writes a compound literal (T){...} as skel_literal<T>{...}.
template <class T>
using skel_literal = T;

// NVRTC has no typeof. This serves for that of an expression.
template <class T>
struct skel_unreferenced {
    using type = T;
};
template <class T>
struct skel_unreferenced<T &> {
    using type = T;
};
#define skel_typeof(...) typename skel_unreferenced<decltype(__VA_ARGS__)>::type

// skel_at(u, i, j) is u[skel_offset_2d(skel_reach_u, i, j)].
// It is all zeros outside the debug mode, so that the check is compiled away.
struct skel_reach {
    skel_reach_fault *fault;
    int planes, rows, cols;

    __forceinline__ bool refuses(unsigned axes, int64_t di, int64_t dj, int64_t dk) const {
        if (!fault || (di >= -planes && di <= planes && dj >= -rows && dj <= rows && dk >= -cols &&
                       dk <= cols))
            return false;
        if (atomicMax(&fault->axes, axes) == 0) *fault = {axes, {di, dj, dk}, {planes, rows, cols}};
        return true;
    }
};
struct skel_offset {
    int rows, cols;
};
__forceinline__ skel_offset skel_offset_2d(skel_reach reach, int64_t rows, int64_t cols) {
    if (reach.refuses(2, 0, rows, cols)) return {};
    return {(int)rows, (int)cols};
}
struct skel_offset_in_cube {
    int planes, rows, cols;
};
__forceinline__ skel_offset_in_cube skel_offset_3d(skel_reach reach, int64_t di, int64_t dj,
                                                   int64_t dk) {
    if (reach.refuses(3, di, dj, dk)) return {};
    return {(int)di, (int)dj, (int)dk};
}
__forceinline__ skel_offset skel_offset_1d(skel_reach reach, int64_t cols) {
    return skel_offset_2d(reach, 0, cols);
}

// C has no overloads: sqrt(x) is in double precision, and abs(x) in int, whatever x is. The
// translation calls these in their place.
namespace skel_c {
#define SKEL_OF_DOUBLE(name)                                                                       \
    __forceinline__ auto name(double x) { return ::name(x); }
#define SKEL_OF_TWO_DOUBLES(name)                                                                  \
    __forceinline__ double name(double x, double y) { return ::name(x, y); }
#include "cuda/kernels/math_names.h"
SKEL_MATH_OF_ONE(SKEL_OF_DOUBLE)
SKEL_MATH_OF_TWO(SKEL_OF_TWO_DOUBLES)
__forceinline__ double fma(double x, double y, double z) { return ::fma(x, y, z); }
__forceinline__ double ldexp(double x, int n) { return ::ldexp(x, n); }
__forceinline__ double scalbn(double x, int n) { return ::scalbn(x, n); }
__forceinline__ double frexp(double x, int *n) { return ::frexp(x, n); }
__forceinline__ double modf(double x, double *whole) { return ::modf(x, whole); }
__forceinline__ int abs(int x) { return x < 0 ? -x : x; }
} // namespace skel_c

// The translation writes __builtin_name as skel_builtin::name.
namespace skel_builtin {
using namespace skel_c;
using ::copysignf, ::fabsf, ::fmaf, ::fmaxf, ::fminf, ::memcpy, ::memset, ::sqrtf;

__forceinline__ constexpr float inff() { return (float)(1e308 * 10); }
__forceinline__ constexpr float huge_valf() { return inff(); }
__forceinline__ constexpr double inf() { return inff(); }
__forceinline__ constexpr double huge_val() { return inff(); }
__forceinline__ float nanf(const char *) { return __int_as_float(0x7fc00000); }
__forceinline__ double nan(const char *) { return __longlong_as_double(0x7ff8000000000000); }

template <class T>
__forceinline__ int isnan(T x) {
    return x != x;
}
template <class T>
__forceinline__ int isinf_sign(T x) {
    return (x == (T)inff()) - (x == -(T)inff());
}
template <class T>
__forceinline__ int isinf(T x) {
    return isinf_sign(x) != 0;
}
template <class T>
__forceinline__ int isfinite(T x) {
    return !isnan(x) && !isinf(x);
}
template <class T>
__forceinline__ int signbit(T x) {
    return ::signbit(x) != 0;
}
template <class T>
__forceinline__ int isnormal(T x) {
    const T least = sizeof(T) == sizeof(float) ? (T)0x1p-126 : (T)0x1p-1022;
    return isfinite(x) && (x >= least || x <= -least);
}
template <class A, class B>
__forceinline__ int isless(A a, B b) {
    return a < b;
}
template <class A, class B>
__forceinline__ int islessequal(A a, B b) {
    return a <= b;
}
template <class A, class B>
__forceinline__ int isgreater(A a, B b) {
    return a > b;
}
template <class A, class B>
__forceinline__ int isgreaterequal(A a, B b) {
    return a >= b;
}
template <class A, class B>
__forceinline__ int isunordered(A a, B b) {
    return a != a || b != b;
}

__forceinline__ long expect(long value, long) { return value; }
__forceinline__ int popcount(unsigned x) { return __popc(x); }
__forceinline__ int popcountl(unsigned long x) { return __popcll(x); }
__forceinline__ int popcountll(unsigned long long x) { return __popcll(x); }
__forceinline__ int parity(unsigned x) { return popcount(x) & 1; }
__forceinline__ int parityl(unsigned long x) { return popcountl(x) & 1; }
__forceinline__ int parityll(unsigned long long x) { return popcountl(x) & 1; }
__forceinline__ int clz(unsigned x) { return __clz((int)x); }
__forceinline__ int clzl(unsigned long x) { return __clzll((long long)x); }
__forceinline__ int clzll(unsigned long long x) { return clzl(x); }
__forceinline__ int ctz(unsigned x) { return __ffs((int)x) - 1; }
__forceinline__ int ctzl(unsigned long x) { return __ffsll((long long)x) - 1; }
__forceinline__ int ctzll(unsigned long long x) { return ctzl(x); }
__forceinline__ uint32_t bswap32(uint32_t x) { return __byte_perm(x, 0, 0x0123); }
__forceinline__ uint64_t bswap64(uint64_t x) {
    return (uint64_t)bswap32((uint32_t)x) << 32 | bswap32((uint32_t)(x >> 32));
}
} // namespace skel_builtin
