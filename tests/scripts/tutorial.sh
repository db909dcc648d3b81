#!/usr/bin/env bash
# The programs in docs/examples must print what the tutorial shows, wherever they run.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$work" || exit
export SKEL_QUIET=1

# shown_for NAME: the first text block after the tutorial's link to that program.
shown_for() {
    awk -v link="(examples/$1.c)" 'index($0, link) { linked = 1 }
                                   inside && /^```/ { exit }
                                   inside
                                   linked && $0 == "```text" { inside = 1 }' "$root/docs/tutorial.md"
}

# prints_as_shown NAME RANKS [VARIABLE=VALUE...]
prints_as_shown() {
    launch "$2" env "${@:3}" "./$1" >printed && [[ -s printed ]] && shown_for "$1" | diff - printed
}

prints_as_shown_on_gpu() { use_simulator 1 && prints_as_shown "$1" alone; }

cp "$root"/docs/examples/*.c .
for source in *.c; do
    name=${source%.c}
    check "$name builds" build_program "$name"
    check "$name on 3 threads" prints_as_shown "$name" alone SKEL_THREADS=3 SKEL_GRAIN=0
    can_launch 3 "$name on 3 ranks" && check "$name on 3 ranks" prints_as_shown "$name" 3
    if ((CUDA)); then
        check "$name on a simulated GPU" prints_as_shown_on_gpu "$name"
    else
        skip "$name on a simulated GPU" "built with CUDA=$CUDA"
    fi
done
summarise
