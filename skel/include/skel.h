/* libskel: algorithmic skeletons for plain C. The one header that a program includes. */
#ifndef SKEL_H
#define SKEL_H

#include "skel/checkpoint.h"
#include "skel/container.h"
#include "skel/farm.h"
#include "skel/function.h"
#include "skel/gpu.h"
#include "skel/half.h"
#include "skel/irregular.h"
#include "skel/math.h"
#include "skel/operator.h"
#include "skel/pairs.h"
#include "skel/pointer.h"
#include "skel/rearrange.h"
#include "skel/runtime.h"
#include "skel/skeletons.h"
#include "skel/splat.h"
#include "skel/split.h"
#include "skel/taps.h"

#endif
