#!/usr/bin/env bash
# Choosing GPUs and the ways in which they fail, on the simulated driver.
# shellcheck source=tests/scripts/outside.sh
source "$(dirname "$0")/outside.sh"
"$programs/tour" >tour_on_cpu
use_simulator 3
export SIMULATED_GPU_ARCHITECTURES=90,80,90

# drives RANKS EXPECTED [VARIABLE=VALUE...]: each rank's RANK:BACKEND,GPU,...
drives() {
    can_launch "$1" "devices of $1 ranks" && check "$1 ranks with ${*:3} drive $2" devices_are "$@"
}

devices_are() {
    launch "$1" env "${@:3}" "$programs/scenarios" devices | sort | xargs | diff - <(echo "$2")
}

lists() { SKEL_DEVICES=list "$programs/scenarios" healthy | xargs | grep -Ex "$1"; }

drives alone 0:cuda,0,1,2 SKEL_BACKEND=
drives alone 0:omp SKEL_BACKEND=omp
drives alone 0:omp SKEL_BACKEND=auto SIMULATED_GPU_COUNT=0
drives alone 0:cuda,2,0 "SKEL_DEVICES=2, 0"
drives alone 0:cuda,0,2 SKEL_DEVICES=h100
drives alone 0:cuda,1,0 SKEL_DEVICES=A100,0,1
drives 3 "0:cuda,0 1:cuda,1 2:cuda,2"
drives 2 "0:cuda,0,1 1:cuda,2,3" SIMULATED_GPU_COUNT=4
drives 4 "0:cuda,0 1:cuda,0 2:cuda,2 3:cuda,2" SKEL_DEVICES=H100
check "the list of GPUs" lists "0: Simulated H100 #0 \(sm_90, 2.15 GB\) 1: .*A100.*sm_80.* 2: .*\)"
SIMULATED_GPU_COUNT=0 check "an empty list" lists "no GPUs: .*finds no GPU"
SKEL_DEVICES=3 fatal alone healthy 'names "3", but the GPUs are 0: .*, 1: .*, 2: '
SKEL_DEVICES=0,V100 fatal "alone 2" healthy 'names "V100", but the GPUs are'
SKEL_CPU_SHARE=1.5 fatal alone healthy 'SKEL_CPU_SHARE.*fraction'

falls_back_saying() { SKEL_BACKEND=auto survives alone && one_line "running on the CPU: .*$1"; }

# unusable PATTERN: `cuda` fails and `auto` gives notice, both with that reason.
unusable() {
    fatal alone healthy "is cuda, but .*$1"
    check "auto says: $1" falls_back_saying "$1"
}

SIMULATED_GPU_COUNT=0 fatal "alone 2" healthy "is cuda, but .*finds no GPU"
SIMULATED_GPU_COUNT=0 SKEL_BACKEND=auto check "auto without a GPU is silent" is_silent alone
SIMULATED_GPU_DRIVER_VERSION=11080 unusable "CUDA 11.8, but 12 or later"

# A CUDA 12 driver cannot run what NVRTC 13 makes.
mkdir only_13 && ln -s "$BUILD"/simulator/lib{cuda.so.1,nvrtc.so.13} only_13
if LD_LIBRARY_PATH='' SKEL_CUDA_CHECK=sm_70 SKEL_CACHE=off "$programs/scenarios" healthy &>log; then
    skip "a missing NVRTC 12" "this machine has one"
else
    LD_LIBRARY_PATH=$work/only_13 SIMULATED_GPU_DRIVER_VERSION=12040 unusable "nvrtc.so.12.*missing"
fi

export SIMULATED_GPU_COUNT=2 SIMULATED_GPU_ARCHITECTURES=90
tours() { launch "$1" "$programs/tour" "${@:2}" >toured 2>stderr && diff tour_on_cpu toured; }

check "a tour" tours alone
SKEL_CPU_SHARE=1 check "the CPU takes every row" tours alone
SIMULATED_GPU_PEER_ACCESS=0 check "no peer access" tours alone
SIMULATED_GPU_DRIVER_VERSION=12040 check "CUDA 12" tours alone
SIMULATED_GPU_ARCHITECTURES=130 check "a GPU newer than NVRTC" tours alone
SIMULATED_GPU_ARCHITECTURES=70 fatal alone healthy "NVRTC 13.* as old as sm_70"

export SIMULATED_GPU_MEMORY=8M
SKEL_DEVICES=0 fatal "alone 2" beyond_gpu_memory \
    "$place: skel_matrix: .*GPU 0 .*: [24]0 MB needed, .* of 8.39 MB free"
SKEL_DEVICES=0 fatal alone no_room_for_a_working_copy "skel_iterate: .*6 MB needed, 2.39 MB of"
can_launch 2 "one full GPU" && check "one full GPU" launch 2 "$programs/scenarios" one_gpu_is_full

# misses_a_synchronisation RANKS STEP: leaving out one of them, on its own, spoils the tour.
misses_a_synchronisation() {
    local k
    for ((k = 1; ; k++)); do
        tours "$1" "$2" $k || { grep "skipping synchronisation $k " stderr; return; }
        grep -q "skipping synchronisation $k " stderr || return
    done
}

for step in fold halos; do
    check "a removed synchronisation in $step" misses_a_synchronisation alone $step
done
can_launch 2 "a removed synchronisation between ranks" &&
    check "a removed synchronisation between ranks" misses_a_synchronisation 2 halos

# reports_failure_of CALL COMMAND...: for the first such call, and for ever sparser later ones.
reports_failure_of() {
    local k status
    for ((k = 1; ; k += 1 + k / 3)); do
        SIMULATED_GPU_FAIL=$1:$k:999 launch alone "${@:2}" >stdout 2>stderr
        status=$?
        grep -q "failing call $k " stderr || { ((k > 1)) || ! echo "$1 was not called"; return; }
        one_line "^[a-z/]*\.c:[0-9]+: skel_[a-z_]+: .*$1 failed: " && ((status == 1)) &&
            [[ $(wc -l <stderr) == 2 ]] || return
        [[ $1 == nvrtc* ]] && return # later ones would mean compiling again
    done
}

grep -Eo 'apply\((cu|nvrtc)\w+' "$root/cuda/libraries.h" | cut -d'(' -f2 | grep -v GetError >calls
check "the calls are listed" grep -x cuLaunchKernel calls
while read -r call; do
    case $call in
    cuMemGetInfo) run=("$programs/scenarios" beyond_gpu_memory) ;;
    nvrtcGetPTX*) run=(env SKEL_CACHE=off SIMULATED_GPU_ARCHITECTURES=130 "$programs/tour") ;;
    nvrtc*) run=(env SKEL_CACHE=off "$programs/tour") ;;
    *) run=("$programs/tour") ;;
    esac
    check "a failure of $call" reports_failure_of "$call" "${run[@]}"
done <calls

# Leaves the plans of its launches in a file.
streams() {
    SIMULATED_GPU_COUNT=1 SKEL_PLAN=1 TEST_EFFORT=40 TEST_SEED=0 CK_RUN_SUITE=streaming \
        launch alone "$programs/suites" 2>plans
}

# planned FUNCTION STEPS MEMORY
planned() { grep -Eq "^skel: $1 on GPU 0: $2 steps a launch in $3" "$work/plans"; }

check "the suite streaming" streams
for function in box paired driven of_bytes of_doubles along travel; do
    check "$function takes several steps in registers" planned $function '[2-9]' registers
done
for function in box paired couple driven of_bytes of_doubles along narrow widen; do
    check "$function takes one step in registers" planned $function 1 registers
done

obeys() {
    SKEL_GPU_MEMORY=$1 SKEL_GPU_TILE_ROWS=5 SKEL_GPU_TILE_COLS=24 SKEL_PLAN=1 tours alone &&
        cp stderr plans && planned blend 1 "$1 memory, tiles of 5x24"
}

check "shared memory and its tile can be forced" obeys shared
check "global memory and its tile can be forced" obeys global
summarise
