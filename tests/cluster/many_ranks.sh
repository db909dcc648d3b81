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
sharers=16

# peak RANKS COMMAND...: the most memory that any rank held, in kB.
peak() {
    rm -f peaks
    launch "$1" time -a -o peaks -f %M "$demos/$2" "${@:3}" >/dev/null && sort -n peaks | tail -n 1
}

# growth RANKS SMALL LARGE COMMAND...: of the peak, from one size to the other in place of @.
growth() {
    local command=("${@:4}") small large
    small=$(peak "$1" "${command[@]//@/$2}") && large=$(peak "$1" "${command[@]//@/$3}") &&
        echo $((large - small))
}

# An even share is a sixteenth, and one whole copy of a grid that is held twice would be a half.
shares_memory() {
    local whole part
    whole=$(growth alone "$@") && part=$(growth $sharers "$@") || return
    printf '%5d MB alone, %4d MB on the fullest of %d ranks: %s\n' \
        $((whole / 1024)) $((part / 1024)) $sharers "${*:3}" | sed "s/@/$2/g" | tee -a figures
    ((whole > 100000 && part < whole / 5))
}

check_memory() {
    local command
    while read -ra command; do
        check "memory of ${command[*]:2}" shares_memory "${command[@]}"
    done <<END
64 6000 jacobi --size @ --steps 4 --output @.npy --checkpoint @.skel
64 6000 jacobi --size @ --steps 8 --output @.png --checkpoint @.skel --resume
64 6000 blur --radius 3 @.npy out.npy
64 6000 blur --radius 3 @.png out.png
64 30000 life --size @ --steps 2 --random 0.0001 --output @.rle
64 30000 life --pattern @.rle --steps 2
64 6000 canny @.png out.png
1000 6000000 splotch --particles @ xres=200 --output out.png
64 6000 laser --size @ --steps 2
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
