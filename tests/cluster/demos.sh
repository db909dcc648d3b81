# shellcheck shell=bash disable=SC2154
# Small runs of every demo, whose results on many ranks must be those of one. Needs common.sh.

# Each file named out.* is compared too.
demo_runs() {
    cat <<END
jacobi --size 211x330 --steps 300 --tolerance 1e-2 --output out.npy
jacobi --size 23x45 --steps 70 --checkpoint out.skel --checkpoint-every 30
jacobi --size 37x20x26 --steps 20 --output out.npy
jacobi --size 90x77 --steps 50 --method sor
life --size 150x700 --steps 40 --output out.rle
life --size 67x131 --steps 30 --border dead --bytes --output out.png
blur --radius 7 ../plate.npy out.npy
canny ../cells.png out.png
laser --size 70x90 --steps 40 --lambda 0.1 --noise 0.01
laser --size 20 --steps 30 --lambda 0.05:0.4:0.005 --noise 0.01
seeding --generate 2000 --output out.txt
rsim --synthetic 150 --steps 40 --responses out.npy
splotch --particles 20000 xres=120 --output out.png
splotch --particles 5000 xres=90 a_eq_e=false --output out.png
END
}

member_of() { sed -En "s/.*\"$2\": \"?([^,\"}]*).*/\1/p" "$1"; }

# run_in FOLDER COMMAND...: leaves the report, the checksum and the outputs there.
run_in() (
    rm -rf "$1" && mkdir "$1" && cd "$1" && "${@:2}" --json >report &&
        member_of report checksum >sum && [[ -s sum ]]
)

# agrees RANKS STARTER PLACES DEMO ARGUMENT...
agrees() {
    run_in one launch alone "$demos/$4" "${@:5}" && run_in many "$2" "$3" "$demos/$4" "${@:5}" &&
        [[ $(member_of many/report ranks) == "$1" ]] && diff -r -x report one many
}

has_a_run() { demo_runs | grep "^$1 "; }

# check_demos RANKS STARTER PLACES [PATTERN]: `STARTER PLACES COMMAND...` must give that many ranks.
check_demos() {
    local command
    launch alone "$demos/jacobi" --size 90x140 --steps 200 --output plate.npy >/dev/null
    launch alone "$demos/life" --size 90x140 --steps 9 --output cells.png >/dev/null
    while read -ra command; do
        check "${SKEL_LAYOUT:+$SKEL_LAYOUT, }$3: ${command[*]}" agrees "${@:1:3}" "${command[@]}"
    done < <(demo_runs | grep -E "${4:-.}")
}

check_no_demo_is_left_out() {
    local main
    for main in "$root"/demos/*/main.c; do
        main=${main%/main.c}
        check "tests/cluster/demos.sh has a run of ${main##*/}" has_a_run "${main##*/}"
    done
}
