# shellcheck shell=bash
# Judging the program `scenarios`, or that which $judged names, from outside, by its exit status and what it prints.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$work" || exit
TEST_TIMEOUT=60
unset SKEL_QUIET
judged=$programs/scenarios
export place='^[a-z/]*scenarios\.c:[0-9]+'

# one_line PATTERN: exactly one line of standard error matches.
one_line() {
    cat stderr
    [[ $(grep -Ec "$1" stderr) == 1 ]] || ! echo "expected one line that matches: $1"
}

# dies RANKS SCENARIO PATTERN: by itself, with one message. Only the launcher may add lines.
dies() {
    SKEL_QUIET=1 launch "$1" "$judged" "$2" 2>stderr
    local status=$?
    echo "exit status $status"
    one_line "$3" && ((status > 0 && status < 100)) &&
        [[ $1 != alone || $(wc -l <stderr) == 1 ]]
}

# survives RANKS [LAUNCHER OPTION...]
survives() {
    launch "$@" "$programs/scenarios" healthy >stdout 2>stderr && [[ $(<stdout) == "result -2" ]]
}

fatal() {
    local ranks
    for ranks in $1; do
        can_launch "$ranks" "$2 on $ranks ranks" && check "$2, $ranks" dies "$ranks" "$2" "$3"
    done
}

is_silent() { survives "$@" && ! grep . stderr; }
