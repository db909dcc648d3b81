// What all kernels and the generated stages are built from.
//
// A generated stage has the tuples In and Out, its radii, the offset of what is bound to it, and
//     template <class Reader> static Out apply(const unsigned char *bound, Place, const Reader &);
// A reader has `template <class T, int k> T at(int rows, int cols)`, for input k at an offset.
#pragma once

#include "cuda/kernels/arguments.h"

namespace skel_gpu {

template <int n>
struct Number {
    static constexpr int value = n;
    constexpr operator int() const { return n; }
};

// Calls body(Number<0>), ..., body(Number<count - 1>).
template <int count, class Body>
__forceinline__ void repeat(const Body &body) {
    if constexpr (count > 0) {
        repeat<count - 1>(body);
        body(Number<count - 1>{});
    }
}

template <class... T>
struct Tuple {
    static constexpr int size = 0;
    template <template <class> class Wrap>
    using Each = Tuple<>;
};

template <class T, class... Rest>
struct Tuple<T, Rest...> {
    using Tail = Tuple<Rest...>;
    static constexpr int size = 1 + Tail::size;
    template <template <class> class Wrap>
    using Each = Tuple<Wrap<T>, Wrap<Rest>...>;
    T head;
    Tail tail;
};

template <int k, class Fields>
__forceinline__ auto &get(Fields &fields) {
    if constexpr (k == 0)
        return fields.head;
    else
        return get<k - 1>(fields.tail);
}

template <int k, class Fields>
struct Select : Select<k - 1, typename Fields::Tail> {};
template <class Fields>
struct Select<0, Fields> {
    using Type = decltype(Fields::head);
};
template <int k, class Fields>
using TypeAt = typename Select<k, Fields>::Type;

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

// One struct is a different type in each translation unit that declares it.
template <class To, class From>
__forceinline__ To same_bits(const From &from) {
    if constexpr (is_same<To, From>) {
        return from;
    } else {
        static_assert(sizeof(To) == sizeof(From));
        To to;
        memcpy(&to, &from, sizeof to);
        return to;
    }
}

template <class T>
__forceinline__ const T &bound_value(const unsigned char *bound, unsigned offset) {
    return *reinterpret_cast<const T *>(bound + offset);
}

struct alignas(16) Whole {
    const void *cells;
    int64_t rows, cols, first;
};

static_assert(sizeof(Whole) == SKEL_GPU_WHOLE_BYTES);

// As a function sees it. Flat indices alone are kept in row 0.
struct Place {
    int64_t row, col, grid_cols, step;
    void *work;
    int64_t plane, plane_rows;
};

template <class T>
__forceinline__ T *row_of(const Whole &rows, const Place &place) {
    return (T *)rows.cells + (place.row - rows.first) * rows.cols;
}

// The `u` of around(T, u, radius).
template <class T, int k, class Reader>
struct Around {
    const Reader &reader;
    __forceinline__ T operator[](skel_offset offset) const {
        return reader.template at<T, k>(offset.rows, offset.cols);
    }
    __forceinline__ T operator[](skel_offset_in_cube offset) const {
        if constexpr (requires { reader.template at<T, k>(0, 0, 0); })
            return reader.template at<T, k>(offset.rows, offset.cols, offset.planes);
        else // a map, where every radius is 0
            return reader.template at<T, k>(0, 0);
    }
};

// What a red or black stage gives for a cell of the other colour: its first inputs.
template <class In, class Out>
__forceinline__ Out unchanged(const auto &reader) {
    Out out;
    repeat<Out::size>([&](auto k) {
        get<k>(out) = same_bits<TypeAt<k, Out>>(reader.template at<TypeAt<k, In>, k>(0, 0));
    });
    return out;
}

// The loop of SKEL_TAPS.
template <class Function, class Tap, class Weight, class Sum, class Reader>
__forceinline__ Sum add_taps(Sum sum, const Whole &weights, const Reader &reader) {
    const Weight *weight = static_cast<const Weight *>(weights.cells);
    const int rows = (int)weights.rows / 2, cols = (int)weights.cols / 2;
    if (cols == 0) {
#pragma unroll 4
        for (int i = -rows; i <= rows; i++)
            sum = Function::skel_body(sum, reader.template at<Tap, 0>(i, 0), *weight++);
        return sum;
    }
#pragma unroll 1
    for (int i = -rows; i <= rows; i++) {
#pragma unroll 4
        for (int j = -cols; j <= cols; j++)
            sum = Function::skel_body(sum, reader.template at<Tap, 0>(i, j), *weight++);
    }
    return sum;
}

constexpr unsigned vector_alignment(unsigned bytes, unsigned least) {
    const unsigned natural = (bytes | 16) & (0 - (bytes | 16));
    return natural > least ? natural : least;
}

// Consecutive cells that move in accesses of up to 16 bytes.
template <class T, int count>
struct alignas(vector_alignment(sizeof(T) * count, alignof(T))) Vector {
    T cell[count];
};

template <int count, class T>
__forceinline__ Vector<T, count> &vector_at(T *cells) {
    return *reinterpret_cast<Vector<T, count> *>(cells);
}

// Moves any value between lanes, a word at a time.
template <class T, class Move>
__forceinline__ T shuffled(const T &value, const Move &move) {
    constexpr int count = (sizeof(T) + 3) / 4;
    unsigned words[count];
    words[count - 1] = 0;
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int k = 0; k < count; k++) words[k] = move(words[k]);
    T result;
    memcpy(&result, words, sizeof(T));
    return result;
}

constexpr unsigned all_lanes = 0xffffffff;

template <class T>
__forceinline__ T lesser(T a, T b) {
    return a < b ? a : b;
}
template <class T>
__forceinline__ T greater(T a, T b) {
    return a > b ? a : b;
}
template <class T>
__forceinline__ T clamped(T x, T low, T high) {
    return greater(low, lesser(x, high));
}

__forceinline__ int64_t thread_number() { return (int64_t)blockIdx.x * blockDim.x + threadIdx.x; }

} // namespace skel_gpu
