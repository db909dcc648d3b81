#!/usr/bin/env bash
# Installs to a clean prefix and uses the library from there, as the README says.
# shellcheck source=tests/scripts/installed.sh
source "$(dirname "$0")/installed.sh"
stage=$work/stage
use_prefix "$work/a prefix"

# make_at PREFIX DESTDIR TARGET
make_at() { "$MAKE" -s -C "$root" PREFIX="$1" LIBDIR="$1/lib" DESTDIR="$2" "$3"; }

files_under() { find "$1" ! -type d -printf '%P\n' | sort; }

# tutorial_prints NUMBER TEXT
tutorial_prints() {
    builds_example docs/tutorial.md "$1" lesson && launch alone ./lesson | grep -F "$2"
}

runs_static() {
    rm "$prefix"/lib/libskel.so* && builds_readme_example static --static &&
        ! needs_shared_library static && prints_the_same alone static
}

# exports_only_skel NM-ARGUMENT...: compilers add names of their own, which C cannot clash with.
exports_only_skel() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' >"$work/symbols" &&
        grep -qx skel_init_at "$work/symbols" && ! grep -Ev '^(skel_|__|\.)' "$work/symbols"
}

stages() {
    make_at "$work/final" "$stage" install && [[ ! -e $work/final ]] &&
        diff <(files_under "$prefix") <(files_under "$stage$work/final") &&
        grep -x "prefix=$work/final" "$stage$work/final/lib/pkgconfig/skel.pc"
}

uninstalls() { make_at "$work/final" "$stage" uninstall && ! files_under "$stage" | grep .; }

check "make install" make_at "$prefix" "" install
check "make install with DESTDIR" stages
check "make uninstall" uninstalls
check "the shared library exports only skel_ names" exports_only_skel -D "$prefix/lib/libskel.so"
check "the static library exports only skel_ names" exports_only_skel "$prefix/lib/libskel.a"
check "the README's example, shared" runs_shared
can_launch 3 "the README's example on 3 ranks" &&
    check "the README's example on 3 ranks" prints_the_same 3 shared
check_with_cmake
check "the tutorial's integral" tutorial_prints 1 'pi is about 3.14159265359'
check "the tutorial's solver" tutorial_prints 2 'peak 15.3'
check "the tutorial's wave" tutorial_prints 3 'to 0.48'
check "the tutorial's blur" tutorial_prints 4 '0 6 24 36 24 6 0'
check "the README's example, static" runs_static
summarise
