/* What differs between compilers and instruction sets, spelled once. */
#ifndef SKEL_COMPILER_H
#define SKEL_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __FAST_MATH__
#error "libskel promises the same bits everywhere, which -ffast-math and -Ofast break: use -O3"
#endif

#define SKEL_API __attribute__((visibility("default")))
#define SKEL_UNUSED __attribute__((unused))
#define SKEL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define SKEL_SQRTF __builtin_sqrtf
#define SKEL_PRAGMA(text) _Pragma(#text)

/* Instrumented loops do not vectorise, and would take minutes to compile if unrolled. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SKEL_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer) ||             \
    __has_feature(thread_sanitizer)
#define SKEL_SANITIZED
#endif
#endif

/* Put before a loop of constant length in a user function, so that the row loop vectorises. */
#ifdef SKEL_SANITIZED
#define SKEL_UNROLL
#else
#define SKEL_UNROLL SKEL_PRAGMA(GCC unroll 128)
#endif

#if defined(__clang__) && !defined(SKEL_SANITIZED)
#define SKEL_UNROLL_IF(constant) SKEL_PRAGMA(unroll((constant) ? 128 : 1))
#else
#define SKEL_UNROLL_IF(constant)
#endif

/* SKEL_TUNED makes speed and bits independent of the user's flags, as far as a header can.
   SKEL_KEEP_LOOP keeps a short loop for the vectoriser. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#define SKEL_TUNED
#define SKEL_KEEP_LOOP SKEL_PRAGMA(clang loop unroll(disable))
#define SKEL_WIDE_VECTORS(features) __attribute__((target(features), min_vector_width(512)))
#else
/* Partial redundancy elimination turns nested conditions into branches that do not vectorise. */
#define SKEL_TUNED __attribute__((optimize("O3", "fp-contract=off", "no-tree-pre")))
#define SKEL_KEEP_LOOP SKEL_PRAGMA(GCC unroll 1)
#define SKEL_WIDE_VECTORS(features) __attribute__((target(features ",prefer-vector-width=512")))
#endif

#if __has_builtin(__builtin_clear_padding)
#define SKEL_CLEAR_PADDING(pointer) __builtin_clear_padding(pointer)
#else
#define SKEL_CLEAR_PADDING(pointer) __builtin_memset(pointer, 0, sizeof *(pointer))
#endif

#define SKEL_INLINE static inline __attribute__((always_inline, unused)) SKEL_TUNED
#define SKEL_LOOP static __attribute__((flatten, unused)) SKEL_TUNED

/* Every loop is compiled once per instruction set, and the library picks one at run time.
   SKEL_FOR_ISAS calls define(suffix, attributes, vector bytes, ...) for each of them. */
enum { SKEL_ISA_BASE, SKEL_ISA_AVX2, SKEL_ISA_AVX512, SKEL_ISA_COUNT };

#if defined(__x86_64__) && !defined(__clang_analyzer__)
#define SKEL_TARGET_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define SKEL_TARGET_AVX512                                                                         \
    SKEL_WIDE_VECTORS("avx512f,avx512bw,avx512dq,avx512vl,avx512cd,avx2,fma,bmi,bmi2,popcnt")
#define SKEL_FOR_ISAS(define, ...)                                                                 \
    define(base, , 16, __VA_ARGS__) define(avx2, SKEL_TARGET_AVX2, 32, __VA_ARGS__)                \
        define(avx512, SKEL_TARGET_AVX512, 64, __VA_ARGS__)
#define SKEL_ISA_TABLE(stem)                                                                       \
    { stem##_base, stem##_avx2, stem##_avx512 }
#else
#define SKEL_FOR_ISAS(define, ...) define(base, , 16, __VA_ARGS__)
#define SKEL_ISA_TABLE(stem)                                                                       \
    { stem##_base, stem##_base, stem##_base }
#endif

#endif
