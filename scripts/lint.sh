#!/usr/bin/env bash
# The checks behind `make lint`, which prepares the build folder and runs this from the root:
#
#   VENV=FOLDER lint.sh BUILD [CHECK]...
#
# Each check runs even if an earlier one failed. `tidy_kernels` is slow, and runs only if named.
set -uo pipefail

build=$1
shift
python_tools=$VENV/bin

# Lists the project's files that pass the given tests of `find`.
sources() {
    find . \( -path './build*' -o -path './.*' -o -samefile "$build" \) -prune -o \
        -type f \( "$@" \) -print | sort
}

check_format() {
    sources -name '*.[ch]' -o -name '*.cpp' | xargs clang-format --dry-run --Werror
}

check_python() {
    "$python_tools/ruff" check --quiet --no-cache . &&
        "$python_tools/ruff" format --quiet --no-cache --diff . &&
        "$python_tools/mypy" --no-error-summary --cache-dir "$build/lint/mypy"
}

check_shell() {
    shellcheck .ci/run scripts/*.sh
}

check_floors() {
    python3 scripts/check_floors.py
}

check_symbols() {
    python3 scripts/check_symbols.py "$build"
}

# What is generated from the public headers must be up to date.
check_records() {
    python3 scripts/record_c_interface.py --check && python3 scripts/write_c_reference.py --check
}

# Each header stands alone. The public ones serve C++ users, and the primitives serve CUDA.
check_headers() {
    local compile=(-fsyntax-only -Wall -Wextra -Werror -Iinclude)
    cc -x c -std=c11 -Wpedantic "${compile[@]}" include/carom/*.h &&
        c++ -x c++ -std=c++11 -Wpedantic "${compile[@]}" include/carom/*.h &&
        c++ -x c++ -std=c++17 "${compile[@]}" -Isrc src/primitive/*.h
}

# Analyses each file on standard input, once for every way that the named build compiles it.
tidy() {
    xargs -n 1 -P "${JOBS:-1}" clang-tidy --quiet -p "$build/lint/$1" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# A kernel is the same text for every instruction set, so it is analysed as plain C alone. What does
# differ is in the lanes' headers, and the tests' own kernel includes each of those.
# The peers' adapters are left out, since nearly all that they compile is the peers' own code.
check_tidy() {
    mkdir -p "$build/lint/once"
    python3 -c 'import json, re, sys
commands = json.load(sys.stdin)
json.dump([c for c in commands if not re.search("carom_kernels_(?!plain)", c["command"])], sys.stdout)' \
        <"$build/lint/native/compile_commands.json" >"$build/lint/once/compile_commands.json" &&
        sources -name '*.c' -o -name '*.cpp' ! -path './bench/peers/*' ! -path './tests/packaging/*' | tidy once
}

check_tidy_arm() {
    sources -path './tests/*_kernel.c' -o -path './src/base/*.c' | tidy arm
}

check_tidy_kernels() {
    sources -path './src/*_kernel.c' | tidy native && sources -path './src/*_kernel.c' | tidy arm
}

(($#)) || set -- format python shell floors symbols records headers tidy tidy_arm
failed=()
for check; do
    echo "lint: $check"
    "check_$check" || failed+=("$check")
done
if ((${#failed[@]})); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
