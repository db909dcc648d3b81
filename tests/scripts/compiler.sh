#!/usr/bin/env bash
# Slips that must stop the compiler, with a message that names the fix.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
read -ra compiler <<<"$CC"

# compiles ARGUMENTS BODY [FLAG...]: a function that is defined and used.
compiles() {
    "${compiler[@]}" -O2 -I"$root/skel/include" -fno-diagnostics-color "${@:3}" \
        -x c -c - -o "$work/slip.o" <<END
#include <skel.h>
typedef struct { char bytes[300]; } large;
SKEL_FN(float, slip, ($1), { return $2; })
void use(skel_data *a) { ${call:-skel_stencil(a, slip(${bound:-}), a)}; }
END
}

# refused PATTERN ARGUMENTS BODY [FLAG...]
refused() {
    ! compiles "${@:2}" 2>"$work/errors" && cat "$work/errors" &&
        grep -Eq "error.*$1" "$work/errors"
}

check "a correct function, in strict C11" compiles 'around(float, u, 1, 2)' 'skel_at(u, -1, 2)' \
    -std=c11 -Wall -Wextra -Wshadow -Wconversion -Werror
check "a row beyond the radius" refused 'beyond the radius' 'around(float, u, 1, 2)' \
    'skel_at(u, -2, 0)'
check "a column beyond the radius" refused 'beyond the radius' 'around(float, u, 1)' 'skel_at(u, 2)'
check "an unknown argument tag" refused 'each argument of SKEL_FN' 'input(float, x)' 0
check "a plain C parameter" refused 'each argument of SKEL_FN' 'float x' 0
check "around without a radius" refused 'needs a radius' 'around(float, u)' 0
check "a negative radius" refused '0 or more' 'around(float, u, -1)' 0
bound='(large){{0}}' check "too large a parameter" refused '256 bytes' 'param(large, p)' 0
call='skel_stencil(a, slip(), a, .left = 0.5)' check "a plain number as a border" \
    refused '' 'around(float, u, 1)' 0
call='skel_iterate(a, slip(), a, 10)' check "a container in place of the steps" \
    refused 'unary' 'around(float, u, 1)' 0
check "-ffast-math" refused 'ffast-math' 'in(float, x)' x -ffast-math
summarise
