/* Preprocessor tools behind the public macros. Nothing here is for programs to use. */
#ifndef SKEL_PREPROCESSOR_H
#define SKEL_PREPROCESSOR_H

#define SKEL_JOIN(a, b) SKEL_JOIN_(a, b)
#define SKEL_JOIN_(a, b) a##b
#define SKEL_TEXT(...) SKEL_TEXT_(__VA_ARGS__)
#define SKEL_TEXT_(...) #__VA_ARGS__
#define SKEL_UNWRAP(...) __VA_ARGS__

#define SKEL_PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, \
                  _19, _20, _21, _22, _23, _24, chosen, ...)                                       \
    chosen
#define SKEL_COUNT(...)                                                                            \
    SKEL_PICK(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, \
              5, 4, 3, 2, 1, 0)

/* Calls stem1, stem2, ... by the number of arguments. */
#define SKEL_OVERLOAD(stem, ...) SKEL_JOIN(stem, SKEL_COUNT(__VA_ARGS__))(__VA_ARGS__)

/* Turns `placeholder, a, b` into the parameter list `a, b`, and `placeholder` into `void`. */
#define SKEL_PARAMETERS(...)                                                                       \
    SKEL_PICK(__VA_ARGS__, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST,       \
              SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST,         \
              SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST, SKEL_REST,         \
              SKEL_REST, SKEL_REST, SKEL_REST, SKEL_VOID, 0)                                       \
    (__VA_ARGS__)
#define SKEL_REST(first, ...) __VA_ARGS__
#define SKEL_VOID(first) void

/* Expands to apply(shared, item) for each item. */
#define SKEL_EACH(apply, shared, ...)                                                              \
    SKEL_JOIN(SKEL_EACH_, SKEL_COUNT(__VA_ARGS__))(apply, shared, __VA_ARGS__)
#define SKEL_EACH_1(f, s, x) f(s, x)
#define SKEL_EACH_2(f, s, x, ...) f(s, x) SKEL_EACH_1(f, s, __VA_ARGS__)
#define SKEL_EACH_3(f, s, x, ...) f(s, x) SKEL_EACH_2(f, s, __VA_ARGS__)
#define SKEL_EACH_4(f, s, x, ...) f(s, x) SKEL_EACH_3(f, s, __VA_ARGS__)
#define SKEL_EACH_5(f, s, x, ...) f(s, x) SKEL_EACH_4(f, s, __VA_ARGS__)
#define SKEL_EACH_6(f, s, x, ...) f(s, x) SKEL_EACH_5(f, s, __VA_ARGS__)
#define SKEL_EACH_7(f, s, x, ...) f(s, x) SKEL_EACH_6(f, s, __VA_ARGS__)
#define SKEL_EACH_8(f, s, x, ...) f(s, x) SKEL_EACH_7(f, s, __VA_ARGS__)
#define SKEL_EACH_9(f, s, x, ...) f(s, x) SKEL_EACH_8(f, s, __VA_ARGS__)
#define SKEL_EACH_10(f, s, x, ...) f(s, x) SKEL_EACH_9(f, s, __VA_ARGS__)
#define SKEL_EACH_11(f, s, x, ...) f(s, x) SKEL_EACH_10(f, s, __VA_ARGS__)
#define SKEL_EACH_12(f, s, x, ...) f(s, x) SKEL_EACH_11(f, s, __VA_ARGS__)
#define SKEL_EACH_13(f, s, x, ...) f(s, x) SKEL_EACH_12(f, s, __VA_ARGS__)
#define SKEL_EACH_14(f, s, x, ...) f(s, x) SKEL_EACH_13(f, s, __VA_ARGS__)
#define SKEL_EACH_15(f, s, x, ...) f(s, x) SKEL_EACH_14(f, s, __VA_ARGS__)
#define SKEL_EACH_16(f, s, x, ...) f(s, x) SKEL_EACH_15(f, s, __VA_ARGS__)
#define SKEL_EACH_17(f, s, x, ...) f(s, x) SKEL_EACH_16(f, s, __VA_ARGS__)
#define SKEL_EACH_18(f, s, x, ...) f(s, x) SKEL_EACH_17(f, s, __VA_ARGS__)
#define SKEL_EACH_19(f, s, x, ...) f(s, x) SKEL_EACH_18(f, s, __VA_ARGS__)
#define SKEL_EACH_20(f, s, x, ...) f(s, x) SKEL_EACH_19(f, s, __VA_ARGS__)
#define SKEL_EACH_21(f, s, x, ...) f(s, x) SKEL_EACH_20(f, s, __VA_ARGS__)
#define SKEL_EACH_22(f, s, x, ...) f(s, x) SKEL_EACH_21(f, s, __VA_ARGS__)
#define SKEL_EACH_23(f, s, x, ...) f(s, x) SKEL_EACH_22(f, s, __VA_ARGS__)
#define SKEL_EACH_24(f, s, x, ...) f(s, x) SKEL_EACH_23(f, s, __VA_ARGS__)

#endif
