#!/usr/bin/env bash
# Usage: demos_on_gpu.sh RANKS [VARIABLE=VALUE...]
# Small runs of the demos, whose reports on a GPU must be those on the CPU but for the speed.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$work" || exit
ranks=$1 settings=("${@:2}")

results_in() { grep -Eo '"(checksum|steps|residual|population)": [^,}]*' "$1"; }

# agrees DEMO ARGUMENT...
agrees() {
    launch alone env SKEL_BACKEND=omp "$demos/$1" "${@:2}" --json >cpu.json &&
        launch "$ranks" env SKEL_BACKEND=cuda "${settings[@]}" "${wrapper[@]}" "$demos/$1" \
            "${@:2}" --json >gpu.json &&
        grep '"backend": "omp"' cpu.json && grep '"backend": "cuda"' gpu.json &&
        results_in cpu.json >expected && results_in gpu.json | diff expected -
}

while read -ra command; do
    check "${command[*]}" agrees "${command[@]}"
done <<END
jacobi --size 410x530 --steps 19 --output plate.npy
jacobi --size 37x45 --steps 900 --tolerance 1e-2
life --size 200x9000 --steps 11
life --size 67x131 --steps 30 --border dead --rule B36/S23
life --size 390x517 --steps 9 --bytes
blur --radius 7 plate.npy blurred.npy
blur --radius 2 --direct plate.npy blurred.npy
laser --size 70x600 --steps 30 --lambda 0.1 --noise 0.01 --max-photons 2
laser --size 3 --steps 30 --lambda 0.3 --noise 0.1
laser --size 37x45 --steps 50 --lambda 0.2 --noise 0.01 --tau-c 20:40:20 --max-photons 3:13:10
END
summarise
