# shellcheck shell=bash
# Building the manual's examples outside the checkout, with an installed library.
# shellcheck source=tests/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
read -ra compiler <<<"$CC ${SANITIZE:+-fsanitize=$SANITIZE}"
export SKEL_QUIET=1

use_prefix() {
    prefix=$1
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
}

# block_of PAGE LANGUAGE NUMBER
block_of() {
    awk -v fence="\`\`\`$2" -v wanted="$3" \
        '/^```/ { inside = $0 == fence && ++blocks == wanted; next } inside' "$root/$1"
}

# builds_example PAGE NUMBER OUTPUT [PKG-CONFIG OPTION...]: from that C block of the page.
builds_example() {
    cd "$work" && block_of "$1" c "$2" >example.c &&
        pkg-config --cflags --libs "${@:4}" skel |
        xargs "${compiler[@]}" -Wall -Wextra -Werror example.c -o "$3" && rm example.c
}

builds_readme_example() { builds_example README.md 1 "$@"; }

needs_shared_library() { readelf -d "$work/$1" | grep 'NEEDED.*libskel'; }

# prints_the_same RANKS PROGRAM: as the first one that ran.
prints_the_same() {
    cd "$work" && launch "$1" "./$2" >printed && [[ -s printed ]] || return
    [[ -e first_printed ]] || cp printed first_printed
    diff first_printed printed
}

runs_shared() {
    builds_readme_example shared && needs_shared_library shared && prints_the_same alone shared
}

# The manual's project, which also links statically, and asks for releases that this one is not.
runs_with_cmake() {
    local flag
    unset MAKEFLAGS
    cd "$work" && rm -rf project && mkdir project && block_of README.md c 1 >project/heat.c || return
    cat <(block_of docs/installing.md cmake 1) - >project/CMakeLists.txt <<'END'
add_executable(static heat.c)
target_link_libraries(static PRIVATE skel::static)
foreach(version 0.0.1 99 0...<${skel_VERSION})
  find_package(skel ${version} QUIET)
  if(skel_FOUND)
    message(FATAL_ERROR "the package passes for version ${version}")
  endif()
endforeach()
END
    CC="${compiler[*]}" cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build project/build || return
    for flag in $(pkg-config --cflags-only-other skel); do
        [[ $(grep -c -e " $flag " project/build/compile_commands.json) == 2 ]] || return
    done
    [[ ${flag:-} ]] && needs_shared_library project/build/heat &&
        ! needs_shared_library project/build/static &&
        prints_the_same alone project/build/heat && prints_the_same alone project/build/static
}

check_with_cmake() {
    if command -v cmake >/dev/null; then
        check "the README's example, through CMake" runs_with_cmake
    else
        skip "the README's example, through CMake" "there is no cmake"
    fi
}
