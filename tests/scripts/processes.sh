#!/usr/bin/env bash
# Fatal errors, notices and start-up, seen from outside the process.
# shellcheck source=tests/scripts/outside.sh
source "$(dirname "$0")/outside.sh"

fatal "alone 3" shapes_differ "$place: skel_zip: shapes differ: the output is a matrix of 512x512, but .* is a matrix of 512x256$"
fatal "alone 3" one_rank_errs "$place: skel_view_read: .*double"
fatal "alone 3" one_rank_objects "objection 42"
fatal "alone 2" out_of_memory "$place: skel_matrix: .*memory"
fatal "alone 2" missing_file "$place: skel_load: .*absent\.npy.*No such file"
fatal alone unwritable_file "$place: skel_save: .*absent/out\.npy"
SKEL_THREADS=4 SKEL_GRAIN=0 fatal alone pointer_beyond_radius "radius"
fatal alone pointer_of_wrong_type "(input|output) 0"
fatal alone handler_returns "^handled .*shapes differ"
fatal alone before_init "$place: skel_array: .*skel_init"
fatal alone after_finalize "$place: skel_fill: .*skel_finalize"
SKEL_BACKEND=abacus fatal "alone 2" healthy "SKEL_BACKEND.*auto.*omp.*cuda"

warns_of_typo() { SKEL_THRAEDS=2 survives "$1" && one_line SKEL_THRAEDS; }

notices_strangers() { PALS_RANKID=1 survives alone && one_line "every process runs"; }

first_core=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
on_one_core=(2 --bind-to none taskset -c "$first_core")
notices_shared_core() { survives "${on_one_core[@]}" && one_line share; }

# Whichever way it was built, a program must start where CUDA is not installed.
needs_no_cuda_library() { readelf -d "$programs/scenarios" >needed && ! grep -Ei 'cuda|nvrtc' needed; }

check "no CUDA library is linked" needs_no_cuda_library
if ((CUDA)) && SKEL_DEVICES=list "$programs/scenarios" healthy | grep -qv 'no NVIDIA driver'; then
    skip "starting without a driver" "this machine has one"
else
    SKEL_BACKEND=auto check "auto without a driver is silent" is_silent alone
    SKEL_BACKEND=cuda fatal "alone 2" healthy "is cuda, but .*(no NVIDIA driver|built without)"
fi
check "a healthy run is silent" is_silent alone
check "processes that MPI does not join draw a notice" notices_strangers
check "an unknown setting draws one warning" warns_of_typo alone
if can_launch 2 "notices and programs that own MPI"; then
    check "an unknown setting draws one warning from all ranks" warns_of_typo 2
    check "ranks on one core draw one notice" notices_shared_core
    SKEL_QUIET=1 check "SKEL_QUIET silences the notice" is_silent "${on_one_core[@]}"
    check "a program that owns MPI" launch 4 "$programs/host_mpi"
fi
summarise
