#!/usr/bin/env bash
# Usage: run.sh SECONDS TARGET...
# No input has more than 4 kB, so none may take more than seconds, or a block of 256 MB.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/../scripts/common.sh"
cd "$work" || exit
seconds=$1

fuzzes() {
    local found=$BUILD/found/$1
    mkdir -p "$found"
    FUZZ_SEEDS=$found "$BUILD/fuzzers/$1" "$found" -artifact_prefix="$found-" -max_len=4096 \
        -max_total_time="$seconds" -timeout="${FUZZ_TIMEOUT:-10}" -malloc_limit_mb=256 \
        -use_value_profile=1 2>"$found.log" && return
    grep -v '^#[0-9]' "$found.log" | tail -n 60
    return 1
}

for target in "${@:2}"; do
    check "$target" fuzzes "$target"
    awk -v name="$target" '$2 == "DONE" { printf "%-12s %9d inputs %5d edges\n", name,
        substr($1, 2), $4 }' "$BUILD/found/$target.log"
done
summarise
