#!/usr/bin/env bash
# The demos on 32 ranks of this machine, and the memory that a rank needs.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/../scripts/common.sh"
# shellcheck source=tests/cluster/demos.sh
source "$root/tests/cluster/demos.sh"
cd "$work" || exit
export SKEL_QUIET=1 SKEL_THREADS=1
# On a crowded machine mpirun may hear of MPI_Finalize only after the rank has gone.
export OMPI_MCA_orte_allowed_exit_without_sync=1

# peak RANKS COMMAND...: the most memory that any rank held, in kB.
peak() {
    rm -f peaks
    launch "$1" time -a -o peaks -f %M "$demos/$2" "${@:3}" >/dev/null && sort -n peaks | tail -n 1
}

# shares_memory SMALL LARGE COMMAND...: the sizes take the place of @. The second is four times the
# problem, on four times the ranks. The whole has over 100 MB, so a copy of it would stand out.
shares_memory() {
    local command=("${@:3}") few many
    few=$(peak 4 "${command[@]//@/$1}") && many=$(peak 16 "${command[@]//@/$2}") || return
    printf '%4d MB on 4 ranks, %4d MB on 16: %s\n' $((few / 1024)) $((many / 1024)) "$*" |
        tee -a figures
    ((many < 2 * few))
}

check_memory() {
    local command
    while read -ra command; do
        check "memory of ${command[*]:2}" shares_memory "${command[@]}"
    done <<END
3000 6000 jacobi --size @ --steps 4 --output @.npy --checkpoint @.skel
3000 6000 jacobi --size @ --steps 8 --output @.png --checkpoint @.skel --resume
3000 6000 blur --radius 3 @.npy out.npy
3000 6000 blur --radius 3 @.png out.png
15000 30000 life --size @ --steps 2 --random 0.0001 --output @.rle
15000 30000 life --pattern @.rle --steps 2
3000 6000 canny @.png out.png
1500000 6000000 splotch --particles @ xres=200 --output out.png
3000 6000 laser --size @ --steps 2
END
    cat figures
}

if can_launch 32 "many ranks"; then
    check_no_demo_is_left_out
    check_demos 32 launch 32
    SKEL_LAYOUT=blocks check_demos 32 launch 32 '^(jacobi|life|laser.*90)'
    if [[ $SANITIZE ]]; then
        skip memory "sanitizers keep freed memory"
    elif ! type -P time >/dev/null; then
        skip memory "it needs GNU time"
    else
        check_memory
    fi
fi
summarise
