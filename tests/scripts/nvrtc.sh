#!/usr/bin/env bash
# What SKEL_CUDA_CHECK tells users about their own programs, with the real NVRTC.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$work" || exit
export SKEL_CACHE=off SKEL_CUDA_CHECK=sm_80

# checks PREAMBLE BODY: these stand on lines 2 and 4 of user.c. Leaves the report in a file.
checks() {
    cat >user.c <<END
#include <skel.h>
$1

SKEL_FN(float, suspect, (in(float, x)), { $2 })
int main(void) {
    skel_init(NULL, NULL);
    return 99;
}
END
    rm -f report && build_program user && launch alone ./user &>report
}

says() { cat report && grep -Eq "$1" report; }

# rejects PREAMBLE BODY PATTERN
rejects() { ! checks "$1" "$2" && says "$3" && says "^1 kernels, 1 with errors"; }

accepts() {
    SKEL_CUDA_CHECK=sm_80,sm_90 checks "" "return x;" && says "^2 kernels, 0 with errors" &&
        says "^user.c:4: sm_80: suspect, map: [0-9]+ registers$" && says "^user.c:4: sm_90: "
}

refuses_a_bad_list() { ! SKEL_CUDA_CHECK=hopper checks "" "return x;" && says "such as sm_80"; }

# Outside the check, the same report ends the first call that needs the kernel.
fails_at_the_call() {
    use_simulator 1
    sed -i 's/return 99/skel_data *a = skel_array(float, 9); skel_map(a, suspect(), a)/' user.c &&
        build_program user && ! SKEL_CUDA_CHECK='' launch alone ./user &>report &&
        says "^user.c:7: skel_map: suspect does not compile for the GPU: user.c:4: .*half"
}

"$programs/scenarios" healthy &>report
if ((!CUDA)) || grep -q 'NVRTC.*is missing' report; then
    skip "the real NVRTC" "$(<report)"
    summarise
    exit
fi

at='does not compile for the GPU: user.c'
check "a correct function" accepts
check typeof checks '' 'float v[] = {x}; __typeof__(v[0]) y = v[0]; y++; return y + (typeof(x))1;'
check "a list that is not of architectures" refuses_a_bad_list
check "a helper outside SKEL_CODE" rejects 'static float half(float x) { return x / 2; }' \
    'return half(x);' "suspect $at:4: .*half.*, in .*return half\(x\).*belong in SKEL_CODE"
check "the same at a call" fails_at_the_call
check "a fault within SKEL_CODE" rejects \
    'float gain; SKEL_CODE(static float amplify(float x) { return gain * x; })' \
    'return amplify(x);' "$at:2: .*gain.*, in .*return gain \* x"
check "unordered designators" rejects 'SKEL_CODE(typedef struct { float a, b; } pair;)' \
    'pair p = {.b = x, .a = 1}; return p.a + p.b;' "$at:4: .*, in .*\.b = x, \.a = 1"
check "a variable in SKEL_CODE" rejects 'SKEL_CODE(enum { N = 2 }; static float k[N] = {3};)' \
    'return k[0] * x;' "$at:2: .*make it const, or a param"
check "a builtin that the GPU lacks" rejects '' 'return __builtin_powif(x, 3);' "$at:4: .*powif"
if "${CC%% *}" -x c -fsyntax-only - <<<'_Float16 half;' 2>/dev/null; then
    check "_Float16" rejects '' '_Float16 h = x; return h;' "$at:4: .*, in .[{ ]*_Float16 h = x"
else
    skip _Float16 "$CC does not have it"
fi

# 300 values that are all needed on every turn of a loop.
for ((k = 0; k < 300; k++)); do
    declared+="float v$k = x + $k; " turned+="v$k = v$k * v$(((k + 1) % 300)) + x; " sum+="+ v$k"
done
check "a function that spills" rejects '' \
    "$declared for (int t = 0; t < (int)x; t++) { $turned } return $sum;" \
    "^user.c:4: sm_80: suspect, map: .*error: spills [0-9]+ bytes"
summarise
