// What NVRTC predefines, for g++. Each program is compiled as kernel_abi.h, this file, its source
// and SIMULATED_GPU_EXPORT_KERNELS.

#undef __GNUC__
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))
// Only the driver's skel_shared is simulated. `weak` turns a local __shared__ array, which would be
// private to each thread, into a compile error.
#define __shared__ __attribute__((weak))
#define __syncthreads() simulated_gpu_barrier(__LINE__)

typedef unsigned long size_t;
typedef long ptrdiff_t;
constexpr int warpSize = 32;

extern "C" void *memcpy(void *, const void *, size_t) noexcept;
extern "C" void *memset(void *, int, size_t) noexcept;

#define SIMULATED_GPU_SHUFFLE(name, kind)                                                          \
    inline unsigned name(unsigned mask, unsigned value, unsigned operand, unsigned width = 32) {   \
        return simulated_gpu_shuffle(simulated_gpu_shuffle_kind::kind, mask, value, operand,       \
                                     width);                                                       \
    }
SIMULATED_GPU_SHUFFLE(__shfl_up_sync, up)
SIMULATED_GPU_SHUFFLE(__shfl_down_sync, down)
SIMULATED_GPU_SHUFFLE(__shfl_xor_sync, butterfly)
SIMULATED_GPU_SHUFFLE(__shfl_sync, indexed)

inline unsigned __ballot_sync(unsigned mask, int vote) {
    return simulated_gpu_shuffle(simulated_gpu_shuffle_kind::ballot, mask, vote != 0, 0, 32);
}
inline unsigned __match_any_sync(unsigned mask, unsigned value) {
    return simulated_gpu_shuffle(simulated_gpu_shuffle_kind::match, mask, value, 0, 32);
}

#define SIMULATED_GPU_ATOMIC(name, how, T)                                                         \
    inline T name(T *place, T operand) {                                                           \
        return simulated_gpu_atomic(place, sizeof(T), simulated_gpu_update::how, operand);         \
    }
SIMULATED_GPU_ATOMIC(atomicAdd, add, unsigned)
SIMULATED_GPU_ATOMIC(atomicAdd, add, unsigned long long)
SIMULATED_GPU_ATOMIC(atomicMax, max, unsigned)
SIMULATED_GPU_ATOMIC(atomicOr, bit_or, unsigned long long)

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++) reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}
inline unsigned long long __brevll(unsigned long long x) {
    return (unsigned long long)__brev(x) << 32 | __brev(x >> 32);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    const unsigned long bytes = (unsigned long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
    return result;
}
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }

// C's two functions, and the overload that makes the plain name single precision for floats.
#define SIMULATED_GPU_MATH(result, name, parameters, ...)                                          \
    extern "C" result(double) name parameters(double) noexcept;                                    \
    extern "C" result(float) name##f parameters(float) noexcept;                                   \
    inline result(float) name parameters(float) { return name##f(__VA_ARGS__); }
#define SIMULATED_GPU_REAL(T) T
#define SIMULATED_GPU_INT(T) int
#define SIMULATED_GPU_LONG(T) long
#define SIMULATED_GPU_LONG_LONG(T) long long
#define SIMULATED_GPU_X(T) (T x)
#define SIMULATED_GPU_XY(T) (T x, T y)
#define SIMULATED_GPU_XYZ(T) (T x, T y, T z)
#define SIMULATED_GPU_X_INT(T) (T x, int y)
#define SIMULATED_GPU_X_INT_OUT(T) (T x, int *y)
#define SIMULATED_GPU_X_OUT(T) (T x, T * y)
#define SIMULATED_GPU_XY_INT_OUT(T) (T x, T y, int *z)
#define UNARY(name) SIMULATED_GPU_MATH(SIMULATED_GPU_REAL, name, SIMULATED_GPU_X, x)
#define BINARY(name) SIMULATED_GPU_MATH(SIMULATED_GPU_REAL, name, SIMULATED_GPU_XY, x, y)
#define OTHER(result, name, parameters, ...)                                                       \
    SIMULATED_GPU_MATH(SIMULATED_GPU_##result, name, SIMULATED_GPU_##parameters, __VA_ARGS__)
#define CLASSIFY(name)                                                                             \
    inline bool name(float x) { return __builtin_##name(x); }                                      \
    inline bool name(double x) { return __builtin_##name(x); }
// clang-format off
UNARY(sqrt) UNARY(cbrt) UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint)
UNARY(nearbyint) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2)
UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos)
UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh) UNARY(erf)
UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmod) BINARY(remainder) BINARY(fmin) BINARY(fmax)
BINARY(fdim) BINARY(copysign) BINARY(nextafter)
OTHER(REAL, fma, XYZ, x, y, z) OTHER(REAL, ldexp, X_INT, x, y) OTHER(REAL, scalbn, X_INT, x, y)
OTHER(REAL, frexp, X_INT_OUT, x, y) OTHER(REAL, modf, X_OUT, x, y) OTHER(INT, ilogb, X, x)
OTHER(REAL, remquo, XY_INT_OUT, x, y, z) OTHER(LONG, lrint, X, x) OTHER(LONG, lround, X, x)
OTHER(LONG_LONG, llrint, X, x) OTHER(LONG_LONG, llround, X, x)
CLASSIFY(isnan) CLASSIFY(isinf) CLASSIFY(isfinite) CLASSIFY(signbit)
#undef UNARY
#undef BINARY
#undef OTHER
#undef CLASSIFY
extern "C" int abs(int) noexcept;
// clang-format on
extern "C" long labs(long) noexcept;
extern "C" long long llabs(long long) noexcept;
inline long abs(long x) { return labs(x); }
inline long long abs(long long x) { return llabs(x); }
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }
template <class A, class B>
auto min(A a, B b) {
    return b < a || a != a ? b : a;
}
template <class A, class B>
auto max(A a, B b) {
    return b > a || a != a ? b : a;
}

// These overloads let both names be mentioned whether or not the program defines such a kernel.
inline void skel_main() {}
inline void skel_second() {}

namespace simulated_gpu {
template <class Argument>
constexpr bool is_declared(void (*)(Argument), int) {
    return true;
}
constexpr bool is_declared(void (*)(), long) { return false; }

// A kernel's launch bound is the last one noted before its declaration.
static unsigned main_bound = 1024, second_bound = 1024;
inline bool note_bound(unsigned threads, bool main_is_declared, bool second_is_declared) {
    if (!main_is_declared) main_bound = threads;
    if (!second_is_declared) second_bound = threads;
    return true;
}

template <int slot, class Argument>
simulated_gpu_kernel describe(const char *name, void (*kernel)(Argument), unsigned bound, int) {
    static_assert(sizeof(Argument) <= 4096, "formal parameter space overflowed");
    static void (*entry)(Argument);
    entry = kernel;
    return {name, [](const void *bytes) { entry(*(const Argument *)bytes); }, sizeof(Argument),
            bound};
}
template <int slot>
simulated_gpu_kernel describe(const char *name, void (*)(), unsigned, long) {
    return {name};
}
} // namespace simulated_gpu

#define SIMULATED_GPU_PASTE(a, b) a##b
#define SIMULATED_GPU_NOTE(counter) SIMULATED_GPU_PASTE(simulated_gpu_note_, counter)
// Stands after `extern "C" void`: it ends that declaration, notes the bound and begins it anew.
#define __launch_bounds__(threads, ...)                                                            \
    simulated_gpu_never_defined();                                                                 \
    static bool SIMULATED_GPU_NOTE(__COUNTER__) =                                                  \
        simulated_gpu::note_bound(threads, simulated_gpu::is_declared(skel_main, 0),               \
                                  simulated_gpu::is_declared(skel_second, 0));                     \
    extern "C" void

extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];
#define SIMULATED_GPU_EXPORT_KERNELS                                                               \
    __attribute__((visibility("default"))) simulated_gpu_module simulated_gpu_contents = {         \
        __ehdr_start,                                                                              \
        _end,                                                                                      \
        {simulated_gpu::describe<0>("skel_main", skel_main, simulated_gpu::main_bound, 0),         \
         simulated_gpu::describe<1>("skel_second", skel_second, simulated_gpu::second_bound, 0)}};
