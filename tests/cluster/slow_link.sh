#!/usr/bin/env bash
# Usage: slow_link.sh [MICROSECONDS [SIZE...]]
# A benchmark: Jacobi on two hosts that are that far apart, with an exchange at every step, with
# the library's own depth of halo, and with a deep one. Each figure is the best of three runs.
# shellcheck source=tests/cluster/network.sh
source "$(dirname "$0")/network.sh"
# shellcheck source=tests/cluster/demos.sh
source "$root/tests/cluster/demos.sh"
[[ -w /dev/net/tun ]] || give_up "it needs /dev/net/tun"
delay=${1:-1000} sizes=("${@:2}") steps=512
((${#sizes[@]})) || sizes=(256 1024 4096)
two_distant_hosts "$delay" || exit

# time_jacobi NAME SIZE [VARIABLE=VALUE...]: adds the seconds to the file NAME.times.
time_jacobi() {
    run_in "$1" across 1,1 env SKEL_THREADS=1 "${@:3}" "$demos/jacobi" --size "$2" --steps $steps &&
        member_of "$1/report" seconds >>"$1.times"
}

best_of() { sort -g "$1.times" | head -n 1; }

echo "Jacobi on two hosts, $delay us apart each way: us per step, and the gain over depth 1"
printf '%8s %10s %17s %17s\n' size 'depth 1' default 'depth 128'
for size in "${sizes[@]}"; do
    rm -f ./*.times
    for _ in 1 2 3; do
        time_jacobi shallow "$size" SKEL_DEPTH=1 && time_jacobi own "$size" &&
            time_jacobi deep "$size" SKEL_DEPTH=128 &&
            diff shallow/sum own/sum && diff shallow/sum deep/sum || exit
    done
    echo "$size $(best_of shallow) $(best_of own) $(best_of deep)" | awk -v steps=$steps '{
        us = 1e6 / steps
        printf "%8s %10.1f %10.1f %5.1fx %10.1f %5.1fx\n", $1, $2 * us, $3 * us, $2 / $3, $4 * us, $2 / $4
    }'
done
