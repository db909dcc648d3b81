#!/usr/bin/env bash
# Usage: combined_kernels.sh FOLDER
# Fills the folder with a fixed sample of the kernels that only a call puts together: those that hold
# several user functions, and the first of every other form. They come from simulated runs of the
# suites and the demos.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
set -e
use_simulator 1
rm -rf "$1"
shared_cache=$SKEL_CACHE
SKEL_CACHE=$(realpath -m "$1")
export TEST_SEED=0 TEST_EFFORT=1 CK_VERBOSITY=silent

for name in chain one_function map_fold map_fold_widens zip_fold own_residual_is_folded_in_tree_order \
    map_scan each_is_folded_as_if_alone each_window_is_folded_as_if_alone transposes; do
    CK_RUN_CASE=$name launch alone "$programs/suites"
done
"$root/tests/scripts/demos_on_gpu.sh" alone >"$work/demos" || ! cat "$work/demos" || exit

# Later tests need many of the same kernels.
mkdir -p "$shared_cache"
cp -lf "$1"/*.kernel "$shared_cache" 2>/dev/null || true

# The register kernel is fitted by trial, and SKEL_CUDA_CHECK covers it.
seen='#include "cuda/kernels/streaming_sweep.cu"'
for entry in "$1"/*.kernel; do
    form=$(grep -a '^#include "cuda/kernels/.*\.cu"' "$entry")
    if [[ $seen == *"$form"* ]]; then
        (($(grep -Eac 'struct (Stage[0-9]|Border[0-9]|Operator) \{' "$entry") > 1)) || rm "$entry"
    fi
    seen+=$form
done
