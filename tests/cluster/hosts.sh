#!/usr/bin/env bash
# The demos on three hosts under Open MPI over TCP, and a job that loses a rank.
# shellcheck source=tests/cluster/network.sh
source "$(dirname "$0")/network.sh"
# shellcheck source=tests/cluster/demos.sh
source "$root/tests/cluster/demos.sh"
hosts_on_a_switch 3 || exit

places_ranks() { across 2,1,2 hostname | sort | xargs | grep -E 'host2 host3 host3'; }

bytes_sent_by() { on_host "$1" cat /proc/net/dev | awk '/card/ { print $10 }'; }

# Host 2 sends two rows of 4 kB for each step, however many steps share a message.
sends_halos_over_tcp() {
    local before
    before=$(bytes_sent_by 2)
    across 1,1,1 env SKEL_LAYOUT=rows "$demos/jacobi" --size 300x1000 --steps 200 &&
        (($(bytes_sent_by 2) - before >= 200 * 2 * 4000))
}

# These see only the script's own processes.
ranks_on() { ip netns pids "$subnet.$1" | grep -Fx -f <(pgrep -x jacobi); }
has_no_ranks() { ! pgrep -x -r R,S,D,T jacobi; }

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || ! echo "still not true: $*" || return
        sleep 0.1
    done
}

# ends_when_killed HOST: in mid-run, which the first checkpoint shows. Other ranks then finish it.
ends_when_killed() {
    local plate=("$demos/jacobi" --size 200x300) saving=(--checkpoint "$work/$1.skel") job steps
    across 2,1,2 "${plate[@]}" "${saving[@]}" --checkpoint-every 100 --steps 1000000000 &
    job=$!
    eventually test -e "$1.skel" && kill -KILL "$(ranks_on "$1" | head -n 1)" &&
        eventually has_no_ranks && ! wait "$job" || return
    steps=$("${plate[@]}" "${saving[@]}" --resume --steps 0 2>&1 | grep -Po 'at step \K\d+')
    plate+=(--steps $((steps + 77)))
    run_in one launch alone "${plate[@]}" &&
        run_in many across 1,2 "${plate[@]}" "${saving[@]}" --resume &&
        (($(member_of many/report resumed_from) > 0)) && diff one/sum many/sum
}

refuses_once() {
    ! across 2,1,2 "$demos/blur" absent.npy out.npy 2>stderr && [[ $(grep -c absent stderr) == 1 ]]
}

check "ranks land on their hosts" places_ranks
check "halos cross the network" sends_halos_over_tcp
check_no_demo_is_left_out
check_demos 5 across 2,1,2
SKEL_LAYOUT=blocks check_demos 6 across 2,2,2 '^(jacobi|life)'
OMPI_MCA_osc=sm,pt2pt check_demos 3 across 1,1,1 '^laser.*:'
check "killing the first rank ends the job" ends_when_killed 1
check "killing a distant rank ends the job" ends_when_killed 3
check "bad input ends all hosts with one message" refuses_once
summarise
