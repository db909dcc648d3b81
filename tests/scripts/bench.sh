#!/usr/bin/env bash
# The benchmark on a few small cases, its report on rows with known answers, and its launcher.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$work" || exit
export BENCH_CORES=2 BENCH_LAUNCHER='' BENCH_HOSTS='' BENCH_LAYOUTS='1x2 2x1'

quick_run() {
    "$root/bench/run" "$BUILD" run --quick \
        'jacobi/files,jacobi/ranks,jacobi/cpu-share=0.1,*i/strong,*i/weak,map/s*,pointer-map,npy-*'
}

# has FILE PATTERN...: each matches a line.
has() {
    local pattern
    for pattern in "${@:2}"; do
        grep -Eq -- "$pattern" "$1" || { echo "$1 lacks $pattern" && return 1; }
    done
}

is_rectangular() { sed 's/"[^"]*"//g' "$1" | awk -F, 'NR == 1 { n = NF } NF != n { exit 1 }'; }

has_results() {
    is_rectangular run/results.csv && is_rectangular run/model.csv &&
        has run/results.csv '^map/shape=thin,.*,baseline,.*,right,' '^pointer-map,.*,macro,.*,right,' \
            '^jacobi/weak,.*,omp,2,1,.*,right,' '^jacobi/ranks,.*,right,' '^jacobi/files,.*,right,' \
            '^jacobi/cpu-share=0.1,.*,cuda,' &&
        has run/model.csv '^jacobi,weak,1024,' && has run/report.html '<img ' '</html>$'
}

# row COLUMN=VALUE...: a line of the CSV file.
row() {
    local column pair cells=()
    for column in $(head -n 1 run/results.csv | tr , ' '); do
        cells+=('')
        for pair; do [[ $pair == "$column="* ]] && cells[-1]=${pair#*=}; done
    done
    (IFS=, && echo "${cells[*]}")
}

page_of_known_rows() {
    local strong=(subject=jacobi sweep=strong cells=100 step_seconds=0.064 threads=1)
    mkdir -p known/parts
    {
        head -n 1 run/results.csv
        row name=second ratio=0.5 target=0.9 verdict=MISSED note='"<b>""a"", b & c"'
        row name=first ratio=2 target=8 verdict=MISSED
        row "${strong[@]}" ranks=1
        row "${strong[@]}" ranks=2 messages=0.5 message_bytes=125000 collectives=0.1
    } >known/parts/rows.csv
    "$BUILD/bench/page" --latency 100 --bandwidth 2 known && cmp known/{results,parts/rows}.csv
}

lists_worst_first() { [[ $(grep -Eo -m 1 'th>(first|second)' known/report.html) == 'th>first' ]]; }

refuses_cut_row() {
    echo 'cut,short' >>known/parts/rows.csv
    ! "$BUILD/bench/page" known 2>error && has error 'rows.csv, row 6: too few cells' &&
        has known/report.html '</html>$'
}

# launches LAUNCHER RANKS THREADS EXPECTED
launches() {
    BENCH_CORES=4 BENCH_HOSTS=a,b,c BENCH_LAUNCHER=$1 "$root/bench/launch" "$2" "$3" program |
        diff - <(echo "$4 env SKEL_THREADS=$3 program")
}

check 'a quick run passes' quick_run
check 'it writes its rows, its model and its page' has_results
check 'rows come back from the page as they were' page_of_known_rows
check 'the worst ratio comes first' lists_worst_first
check 'text stays text' has known/report.html '&#60;b&#62;&#34;a&#34;, b &#38; c'
# 1 message and 0.1 collectives of 10 rounds take 200 us, and 2 x 4 x 125000 bytes take 500.
check 'the model follows its formula' has known/model.csv '^jacobi,strong,1024,1600,0.001,0.0007,'
if command -v xmllint >/dev/null; then
    check 'the pages are well formed' xmllint --noout run/report.html known/report.html
else
    skip 'the pages are well formed' 'there is no xmllint'
fi
check 'a cut row is refused, and the page stays' refuses_cut_row
check 'hosts are filled in turn' launches echo 3 2 '--host a:2,b:2 -n 3'
check 'a launcher has its blanks filled' launches 'echo {ranks} {threads} {hosts}' 2 4 '2 4 a,b'
summarise
