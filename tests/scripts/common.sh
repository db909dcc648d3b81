# shellcheck shell=bash
# What the test scripts share. tests.mk sets BUILD, CC, CUDA, MAKE, MPI, MPIRUN and SANITIZE.
set -u

: "${BUILD:=build}" "${CC:=cc}" "${MAKE:=make}" "${MPI:=1}" "${CUDA:=1}" "${SANITIZE:=}"
: "${MPIRUN:=mpirun --oversubscribe}" "${TEST_TIMEOUT:=300}"
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(realpath "$BUILD")
programs=$BUILD/tests demos=$BUILD/demos
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export root programs demos BUILD
read -ra wrapper <<<"${TEST_WRAPPER:-}"
export wrapper

# A test that wants a GPU asks for one.
export SKEL_BACKEND=omp

# With more ranks and threads than cores, whoever waits must give the core away.
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive
export OMPI_MCA_hwloc_base_binding_policy=none

export LSAN_OPTIONS=suppressions=$root/tests/scripts/leaks.supp:print_suppressions=0

passed=0 failed=0 skipped=0

# launch RANKS PROGRAM [ARGUMENT...]: RANKS is a number, or "alone" for no launcher.
launch() {
    local ranks=$1 launcher
    shift
    if [[ $ranks == alone ]]; then
        TEST_RANKS=1 timeout "$TEST_TIMEOUT" "$@" </dev/null
        return
    fi
    read -ra launcher <<<"$MPIRUN"
    # MPI itself leaks, from libraries that it has unloaded by the time of the report. mpirun
    # can deadlock after its own time-out.
    TEST_RANKS=$ranks ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 \
        timeout -s KILL $((TEST_TIMEOUT + 10)) \
        "${launcher[@]}" --timeout "$TEST_TIMEOUT" -np "$ranks" "$@" </dev/null
}

# use_simulator GPUS: from here on, programs run on that many simulated GPUs. Its kernels are no use
# to a real driver or to another version of the simulator, so they have a cache of their own.
use_simulator() {
    local version
    version=$(cat "$root"/tests/simulator/{device.cuh,kernel_abi.h,*.cpp} | cksum)
    export LD_LIBRARY_PATH=$BUILD/simulator${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export SKEL_BACKEND=cuda SIMULATED_GPU_COUNT=$1
    export SKEL_CACHE=${TEST_KERNELS:-$BUILD/simulator/kernels}/${version%% *}
    unset SKEL_DEVICES TEST_WRAPPER
}

# build_program NAME: from NAME.c in the current folder, with the library as built.
build_program() {
    local compiler
    read -ra compiler <<<"$CC ${SANITIZE:+-fsanitize=$SANITIZE}"
    "${compiler[@]}" -O1 -ffp-contract=off -w -I"$root/skel/include" "$1.c" "$BUILD"/libskel.so.* -lm \
        -Wl,-rpath,"$BUILD" -o "$1"
}

skip() {
    echo "skipped: $1 ($2)"
    skipped=$((skipped + 1))
}

# can_launch RANKS NAME: true, or records that NAME is skipped.
can_launch() {
    [[ $1 == alone || $MPI == 1 ]] && return
    skip "$2" "built with MPI=$MPI"
    return 1
}

# check NAME COMMAND...: one test, which passes if the command does. Shows its output if not.
check() {
    local name=$1
    shift
    if ("$@") >"$work/check.log" 2>&1; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $name"
        sed 's/^/    /' "$work/check.log"
    fi
}

# Prints the counts, and is true if nothing failed.
summarise() {
    local note=
    ((skipped)) && note=", $skipped skipped"
    echo "$passed passed, $failed failed$note"
    ((failed == 0))
}
