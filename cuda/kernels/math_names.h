/* The functions of <math.h> that take only doubles in C but are overloaded in C++. Compiled both as
   host C and as device code. */
#ifndef SKEL_CUDA_KERNELS_MATH_NAMES_H
#define SKEL_CUDA_KERNELS_MATH_NAMES_H

/* clang-format off */
#define SKEL_MATH_OF_ONE(apply)                                                                    \
    apply(acos) apply(acosh) apply(asin) apply(asinh) apply(atan) apply(atanh) apply(cbrt)         \
    apply(ceil) apply(cos) apply(cosh) apply(erf) apply(erfc) apply(exp) apply(exp2) apply(expm1)  \
    apply(fabs) apply(floor) apply(ilogb) apply(lgamma) apply(llrint) apply(llround) apply(log)    \
    apply(log10) apply(log1p) apply(log2) apply(logb) apply(lrint) apply(lround) apply(nearbyint)  \
    apply(rint) apply(round) apply(sin) apply(sinh) apply(sqrt) apply(tan) apply(tanh)             \
    apply(tgamma) apply(trunc)
#define SKEL_MATH_OF_TWO(apply)                                                                    \
    apply(atan2) apply(copysign) apply(fdim) apply(fmax) apply(fmin) apply(fmod) apply(hypot)      \
    apply(nextafter) apply(pow) apply(remainder)
#define SKEL_MATH_OF_OTHERS(apply)                                                                 \
    apply(abs) apply(fma) apply(frexp) apply(ldexp) apply(modf) apply(scalbn)
/* clang-format on */

#endif
