#!/usr/bin/env bash
# The profile, the trace and the debug mode, seen from outside the program `watched`.
# shellcheck disable=SC2016 # the conditions are for Perl
# shellcheck source=tests/scripts/outside.sh
source "$(dirname "$0")/outside.sh"
judged=$programs/watched at='at [a-z/]*watched\.c:[0-9]+'

# Otherwise mpirun gives the ranks of a failed job a second or two to end.
export OMPI_MCA_odls_base_sigkill_timeout=0

# One run leaves stdout, profile and trace.json for the checks that follow it.
measure() {
    rm -f trace.json
    SKEL_QUIET=1 SKEL_PROFILE=1 SKEL_TRACE=trace.json launch "$1" "$judged" measured >stdout 2>profile
}

# row FUNCTION CALL CONDITION: the condition is awk's, over the columns by their names.
row() {
    cat profile
    awk -v name="$1" -v call="$2" '$1 ~ "^" name && $2 == call {
        calls = $3; seconds = $4; wait = $5; rate = $6; imbalance = $7; halo = $8; messages = $9
        sent = $10; collectives = $11; crossed = $12; found += '"$3"' } END { exit found != 1 }' profile
}

# trace_has COUNT CONDITION: that many events meet a condition in Perl. The file must be strict JSON
# in UTF-8, and each rank's events must nest.
trace_has() {
    perl -MJSON::PP -e 'local $/; my $events = decode_json(<STDIN>)->{traceEvents}; my %ends;
        for (grep { $_->{ph} eq "X" } @$events) {
            my ($start, $open) = (int 1e3 * $_->{ts} + 0.5, $ends{$_->{pid}} //= []);
            my $end = $start + int 1e3 * $_->{dur} + 0.5;
            pop @$open while @$open && $open->[-1] <= $start;
            die "$_->{name} overlaps another event" if @$open && $end > $open->[-1];
            push @$open, $end;
        }
        my $count = grep { eval $ARGV[1] } @$events;
        die "there are $count such events" if $count != $ARGV[0]' "$@" <trace.json
}

keeps_the_last_events() {
    [[ $SANITIZE ]] || ulimit -d 8000 # kB, which all the events would not fit in
    SKEL_THREADS=1 SKEL_PROFILE=1 SKEL_TRACE=trace.json SKEL_TRACE_EVENTS=100 \
        "$judged" many_calls 2>profile && grep 'only the last 100 of .* 200001 events' profile &&
        row scale skel_map 'calls == 200000' && trace_has 100 '$_->{name} eq "scale"'
}

prints() { SKEL_QUIET=1 launch "$1" "$judged" "$2" | diff - <(echo "$3"); }

compiled_in() {
    printf '#define SKEL_DEBUG\n#include "%s"\n' "$root/tests/programs/watched.c" >debugged.c
    build_program debugged && [[ $(./debugged working_memory) == marked ]]
}

offsets_are_checked() {
    fatal alone beyond_radius \
        "watched.c:[0-9]+: skel_iterate: .*neighbour at \(-2, 0\), beyond its radius of \(1, 1\)"
    fatal alone beyond_radius_in_cube "neighbour at \(2, 0, 3\), beyond its radius of \(1, 2, 3\)"
}

# Each is what rank 0 and the last rank say of their calls.
disagreements=(
    'skel_fold .* skel_time'
    'skel_sum\).*skel_max\)'
    '\(8x8 of float\).*\(8x9 of float\)'
    '\(50 of float\).*\(5 of float\)'
    'scale, by = 1\).*scale, by = 1\.00000012\)'
    'steps = 10\).*steps = 1\)'
    'relax, steps = 1\).*relax, top = SKEL_WRAP'
    'index = 0, index = 0\).*index = 7, index = 0\)'
    'value = 2\).*value = 1\)'
    'bytes = 4\).*bytes = 8\)'
)

names_disagreements() {
    local k lines
    mapfile -t lines < <(launch 3 "$judged" disagreements)
    for k in "${!disagreements[@]}"; do
        grep -E "^ranks disagree: rank 0 is in \w+ $at.*, but rank 2 is in \w+ $at" <<<"${lines[k]}" |
            grep -E "${disagreements[k]}" || return
    done
}

check "a profile and a trace of one rank" measure alone
check "one rank communicates nothing" grep -x '0 messages, 0 bytes, 0 collectives, 0 bytes' stdout
check "calls are counted" row scale skel_map 'calls == 7'
check "a map's bytes are read and written" \
    trace_has 7 '$_->{name} eq "scale" && $_->{args}{bytes} == 48000'
check "an iteration's bytes are those of all steps" \
    trace_has 1 '$_->{name} eq "relax" && $_->{args}{bytes} == 480000'
check "a call is timed" row pointer@watched.c skel_map 'seconds >= 0.1'
check "a task's calls have their own rows" row - skel_fill 'calls == 2'
check "a file's name stays text" trace_has 1 \
    '$_->{args}{file} eq "a \"b\"\\\n\t\xe9\xe9\xed\xa0\x80</script>.c"'
check "a long run keeps its last events, and exit reports" keeps_the_last_events
SKEL_TRACE=absent/trace.json fatal "alone 2" measured \
    "skel_init: cannot write the trace to absent/trace.json: No such file"
fatal alone too_late "SKEL_PROFILE can be set only before skel_init"

if can_launch 3 "the profile of several ranks"; then
    check "a profile and a trace of three ranks" measure 3
    check "a rank's totals" grep -x '5 messages, 4000 bytes, 1 collectives, 8 bytes' stdout
    check "halos are counted" row relax skel_iterate \
        'halo == 16000 && messages == 20 && sent == 16000 && collectives == 1 && crossed == 0'
    check "a slow rank shows as imbalance" row pointer@watched.c skel_map 'imbalance > 2'
    check "the others' wait shows in the next call" row - skel_checksum 'wait > 50'
    check "every rank is in the trace" trace_has 3 '$_->{name} eq "relax"'
fi

fatal 3 one_rank_finishes "skel_finalize: rank 2: rank 1 has made a collective call that this rank"
fatal 2 one_rank_exits "rank 1 exits without skel_finalize"
check "-DSKEL_DEBUG switches the debug mode on" compiled_in

export SKEL_DEBUG=1
offsets_are_checked
check "working memory is marked" prints alone working_memory marked
if can_launch 3 "ranks that disagree"; then
    check "ranks that agree pass" prints 3 agreements agreed
    check "ranks that disagree are named" names_disagreements
    fatal 2 one_rank_skips_a_stencil "rank 0 is in skel_stencil $at .*rank 1 is in skel_finalize $at"
    fatal 2 one_rank_exits "rank 0 is in skel_checksum $at .*rank 1 is in exit, after skel_"
    fatal 3 waiting_in_a_circle "is in skel_time $at, but rank . waits for it in skel_time $at"
fi

if ((CUDA)); then
    use_simulator 2
    offsets_are_checked
    check "a GPU's working memory is marked" prints alone working_memory marked
    unset SKEL_DEBUG
    check "a profile and a trace of two GPUs" measure alone
    check "an upload is counted once" row scale skel_map 'crossed == 24000'
    check "halos between GPUs are not the host's" row relax skel_iterate 'crossed == 0'
    check "a download is counted" row - skel_view_read 'crossed == 24000'
    check "compiling has a row of its own" row - compiling-kernels 'calls >= 4'
else
    skip "watching GPUs" "built with CUDA=$CUDA"
fi
summarise
