#!/usr/bin/env bash
# The cache of compiled kernels, on the simulated driver.
# shellcheck source=tests/scripts/outside.sh
source "$(dirname "$0")/outside.sh"
use_simulator 1
export SKEL_CACHE=$work/cache HOME=$work/home
unset XDG_CACHE_HOME
mkdir home

entries_in() { [[ $(find "$1" -type f | wc -l) == "$2" ]] || ! find "$1"; }

# Each is one run of a program with one kernel.
hits() { SIMULATED_GPU_FAIL=nvrtcCreateProgram:1 is_silent alone; }
misses() { ! hits && one_line "nvrtcCreateProgram failed" && is_silent alone; }
fills() { misses && hits; }

fills_at() { fills && entries_in "$1" 1; }
stays_empty() { misses && misses && entries_in "$work/home" 0 && [[ ! -e off ]]; }

recovers_from() {
    rm -rf cache && is_silent alone && "$@" cache/*.kernel && fills && entries_in cache 1
}

# overwrite OFFSET FILE: a negative offset counts from the end.
overwrite() {
    printf damage | dd of="$2" bs=1 seek=$(($1 < 0 ? $(wc -c <"$2") + $1 : $1)) conv=notrunc
}

is_filled_by_many() {
    rm -rf cache && survives 5 && entries_in cache 1 && hits
}

# Permissions do not bind root, so a folder that nobody can make is tried as well.
works_read_only() {
    rm -rf cache && is_silent alone && chmod -R a-w cache && hits &&
        SIMULATED_GPU_ARCHITECTURES=80 is_silent alone
    local status=$?
    chmod -R u+w cache
    return $status
}

# prints HELPER BODY EXPECTED: the same file, line and names each time.
prints() {
    cat >edited.c <<END
#include <skel.h>
SKEL_CODE(static int helper(void) { return $1; })
SKEL_FN(int, function, (in(int, x)), { return x + helper() + $2; })
int main(void) {
    skel_init(NULL, NULL);
    skel_data *a = skel_array(int, 1);
    skel_map(a, function(), a);
    skel_printf("%d\n", skel_get(int, a, 0));
    skel_finalize();
}
END
    build_program edited && [[ $(launch alone ./edited) == "$3" ]]
}

follows_edits() { prints 1 10 11 && prints 1 20 21 && prints 2 20 22; }

SKEL_CACHE=off check "SKEL_CACHE=off keeps nothing" stays_empty
check "the second run compiles nothing" fills_at cache
SIMULATED_GPU_ARCHITECTURES=80 check "another architecture has its own entry" fills
SIMULATED_GPU_DRIVER_VERSION=12040 check "another NVRTC has its own entry" fills
check "earlier entries stay" hits
SKEL_CACHE='' check "the default place" fills_at home/.cache/skel
SKEL_CACHE='' XDG_CACHE_HOME=$work/xdg check "XDG_CACHE_HOME" fills_at xdg/skel
check "an edited body or helper is compiled again" follows_edits
check "an empty entry" recovers_from truncate -s 0
check "a truncated entry" recovers_from truncate -s -100
check "a damaged source" recovers_from overwrite 20
check "a damaged image" recovers_from overwrite -2000
check "a damaged ending" recovers_from overwrite -14
check "a read-only cache" works_read_only
touch file
SKEL_CACHE=$work/file/cache check "a cache that cannot be made" is_silent alone
can_launch 5 "many ranks fill the cache" && check "many ranks fill the cache" is_filled_by_many
summarise
