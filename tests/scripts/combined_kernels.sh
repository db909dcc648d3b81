#!/usr/bin/env bash
# Usage: combined_kernels.sh FOLDER
# Fills the folder with a fixed sample of the kernels that hold several user functions: chains,
# border functions and map-folds. They come from simulated runs of the suites and the demos.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
set -e
use_simulator 1
rm -rf "$1"
SKEL_CACHE=$(realpath -m "$1")
export TEST_SEED=0 TEST_EFFORT=1 CK_VERBOSITY=silent

for name in chain one_function map_fold map_fold_widens zip_fold own_residual_is_folded_in_tree_order; do
    CK_RUN_CASE=$name launch alone "$programs/suites"
done
"$root/tests/scripts/demos_on_gpu.sh" alone >"$work/demos" || ! cat "$work/demos" || exit

for entry in "$1"/*.kernel; do
    (($(grep -Eac 'struct (Stage[0-9]|Border[0-9]|Operator) \{' "$entry") > 1)) || rm "$entry"
done
