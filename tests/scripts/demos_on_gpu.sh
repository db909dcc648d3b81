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
laser --size 37x45 --steps 50 --lambda 0.2 --noise 0.01 --tau-c 20
laser --size 4x6 --steps 300 --lambda 0.2 --noise 0.01 --tau-c 258 --max-photons 3:13:10
jacobi --size 9x14x37 --steps 7 --tolerance 1e-9
jacobi --size 21x130 --steps 9 --method sor --layout blocks
jacobi --size 6x9x35 --steps 5 --method sor --checkpoint-every 2 --checkpoint heat.skel
jacobi --size 70x90 --steps 30 --output plate.png
canny plate.png edges.png
blur --radius 3 --bytes plate.png blurred.png
seeding --generate 1500
seeding --generate 600 --set atlas=0 --set keep=1000 --set d0max=50 --set nSigma=20 --set ptCap=900 --memory 0.05
rsim --synthetic 150 --steps 40 --step-length 0.1 --size 20x30 --picture d.png --responses b.npy --output o
splotch --particles 1500 xres=48 size_label0=@spacing intensity_label0=@density colorbar=T
splotch --particles 1500 xres=48 a_eq_e=F
END
summarise
