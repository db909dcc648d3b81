#!/usr/bin/env bash
# Installs the latest commit from its archive and from a clone, and uses it once the sources are gone.
# shellcheck source=tests/scripts/installed.sh
source "$(dirname "$0")/installed.sh"

unpacks() {
    "$MAKE" -s -C "$root" BUILD="$work" dist && tar -C "$work" -xf "$work"/libskel-*.tar.gz &&
        mv "$work"/libskel-*/ "$work/archive"
}

installs_from() {
    "$MAKE" -s -C "$work/$1" BUILD=build PREFIX="$prefix" LIBDIR="$prefix/lib" DESTDIR= install &&
        rm -rf "${work:?}/$1"
}

check "make dist" unpacks
check "git clone" git clone --depth 1 "file://$root" "$work/clone"
check "the archive has every file" diff -r -x .git "$work/archive" "$work/clone"
for origin in archive clone; do
    use_prefix "$work/from-$origin"
    check "make install in the $origin" installs_from $origin
    check "the README's example, through pkg-config" runs_shared
    can_launch 2 "the README's example on 2 ranks" &&
        check "the README's example on 2 ranks" prints_the_same 2 shared
    check_with_cmake
done
summarise
