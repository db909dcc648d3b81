#!/usr/bin/env bash
# Usage: huge.sh [VARIABLE=VALUE...]
# Containers of more than 2^31 bytes.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"

free_bytes=$(awk '/^MemAvailable/ { printf "%.0f", $2 * 1024 }' /proc/meminfo)
limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null)
[[ $limit =~ ^[0-9]+$ ]] && ((limit < free_bytes)) && free_bytes=$limit

for ranks in alone 2; do
    if ((free_bytes < 6 << 30)); then
        skip "huge containers, $ranks" "less than 6 GiB of memory is free"
    elif can_launch "$ranks" "huge containers on $ranks ranks"; then
        check "huge containers, $ranks" launch "$ranks" env "$@" "$programs/huge"
    fi
done
summarise
