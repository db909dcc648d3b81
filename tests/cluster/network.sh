# shellcheck shell=bash
# Hosts on this machine, for Open MPI to run on over TCP. Sourcing this file restarts the script in
# namespaces of its own, for processes, mounts and the network. They have no names outside and no
# way out, and the kernel removes them with all that is in them when the script ends in any way.

# give_up REASON: before there is a count of tests.
give_up() {
    printf 'skipped: %s (%s)\n0 passed, 0 failed, 1 skipped\n' "${0##*/}" "$1"
    exit 0
}

if [[ -z ${TEST_IS_ISOLATED:-} ]]; then
    [[ ${MPI:-1} == 1 ]] || give_up "built with MPI=$MPI"
    read -ra launcher <<<"${MPIRUN:-mpirun}"
    "${launcher[0]}" --version 2>&1 | grep -Eq 'Open ?(MPI|RTE)' || give_up "it needs Open MPI"
    PATH=$PATH:/usr/sbin:/sbin
    command -v ip >/dev/null || give_up "it needs iproute2"
    isolate=(setpriv --pdeathsig KILL unshare --net --mount-proc --pid --kill-child)
    ((EUID == 0)) || isolate+=(--map-root-user)
    refusal=$("${isolate[@]}" ip link add name trial type veth 2>&1) ||
        give_up "network namespaces cannot be made here: $refusal"
    TEST_IS_ISOLATED=1 "${isolate[@]}" "$0" "$@" &
    wait $! # unlike a command in the foreground, this ends at a signal
    exit
fi

mount -t tmpfs hosts /run && mount -t tmpfs hosts /dev/shm || exit
export TMPDIR=/run

# shellcheck source=tests/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$work" || exit

# A range that is reserved for benchmarks. Host k is $subnet.k, and the script itself is host 1.
subnet=198.18.0
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 SKEL_QUIET=1
export OMPI_MCA_plm_rsh_agent=$root/tests/cluster/enter OMPI_MCA_plm_rsh_no_tree_spawn=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_if=^linux_ipv6
export OMPI_MCA_btl_tcp_if_include=$subnet.0/24 OMPI_MCA_oob_tcp_if_include=$subnet.0/24
# The daemons would all map the machine's topology at one address of a shared file.
export OMPI_MCA_rtc=^hwloc

on_host() { "$OMPI_MCA_plm_rsh_agent" "$subnet.$1" "${@:2}"; }

# add_host NUMBER DEVICE: makes the host, and moves the network device into it.
add_host() {
    local address=$subnet.$1
    if (($1 == 1)); then
        ip netns attach "$address" $$
    else
        ip netns add "$address" && ip link set dev "$2" netns "$address"
    fi &&
        ip -netns "$address" address add "$address/24" dev "$2" &&
        ip -netns "$address" link set dev "$2" up &&
        ip -netns "$address" link set dev lo up
}

# hosts_on_a_switch COUNT
hosts_on_a_switch() {
    local host
    ip link add name switch type bridge && add_host 1 switch || return
    for ((host = 2; host <= $1; host++)); do
        ip link add name "port$host" master switch up type veth peer name "card$host" &&
            add_host "$host" "card$host" || return
    done
}

# two_distant_hosts MICROSECONDS: that long apart, each way.
two_distant_hosts() {
    local state
    read -r state < <(exec "$programs/slow_link" near far "$1")
    [[ $state == ready ]] && add_host 1 near && add_host 2 far
}

# across SLOTS COMMAND...: SLOTS gives the ranks of each host, as in 2,1,3.
across() {
    local slots hosts=() ranks=0
    for slots in ${1//,/ }; do
        hosts+=("$subnet.$((${#hosts[@]} + 1)):$slots")
        ((ranks += slots))
    done
    launch "$ranks" --host "$(IFS=, && echo "${hosts[*]}")" "${@:2}"
}
