#!/usr/bin/env bash
# Installs what a make target needs and this machine lacks, and says so.
# Without Debian's package tools, it only names what to install.
#
#   setup.sh build | c-tests | windows
#   setup.sh optional       Draco and meshoptimizer, for compressed glTF; Chromium and a locale, for a few more tests
#   setup.sh test FOLDER    also makes a Python environment there, as do `clang`, `fuzz`,
#                           `coverage`, `wheel`, `packaging`, `lint` and `bench-python`
#   setup.sh arm FOLDER     unpacks the ARM builds of cmocka and GMP there
#   setup.sh free-threaded FOLDER
#                           makes a conda environment with a Python that has no GIL, if micromamba exists
#   setup.sh bench FOLDER   makes a conda environment with Coal and Jolt, if micromamba exists, and adds FCPW
set -euo pipefail

compiler=(gcc libc6-dev make cmake)
parsers=(libjansson-dev libexpat1-dev libzip-dev)
codecs=(g++ libdraco-dev libmeshoptimizer-dev)
program=("${compiler[@]}" "${parsers[@]}")
c_tests=("${compiler[@]}" libcmocka-dev libgmp-dev)
# By their names in requirements.txt.
python_peers=(numpy scipy trimesh python-fcl pin ipctk)
python_extras=(cascadio ifcopenshell)
wheel_tools=(build auditwheel patchelf)

say() { echo "setup: $*"; }
have() { command -v "$1" >/dev/null; }
is_debian() { have apt-get && have dpkg-query; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        say "there is no sudo; as root, run: $*" >&2
        return 1
    fi
}

install_packages() {
    if ! is_debian; then
        say "this needs your system's equivalents of these Debian packages: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that we need.
    as_root apt-get -qq update || say "some package lists could not be updated"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# The readers are tested in a locale that writes 1,5 for 1.5.
add_comma_locale() {
    [[ $(LC_ALL=de_DE.UTF-8 locale decimal_point 2>/dev/null) != , ]] || return 0
    if is_debian; then
        say "adding the locale de_DE.UTF-8"
        as_root localedef -i de_DE -f UTF-8 de_DE.UTF-8
    else
        say "some tests need the locale de_DE.UTF-8"
    fi
}

# Package lists of our own spare the system a second architecture.
unpack_arm_libraries() {
    local folder=$1 packages=(libcmocka-dev libcmocka0 libgmp-dev libgmp10)
    [[ ! -d $folder/usr ]] || return 0
    if ! is_debian; then
        say "this needs cmocka and GMP for aarch64, installed under $folder/usr"
        return
    fi
    say "unpacking ${packages[*]} for arm64 into $folder"
    local work=$folder/download
    mkdir -p "$work/lists/partial"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::State::Lists=$work/lists"
        -o Dir::State::status=/dev/null -o "Dir::Cache=$work")
    "${apt[@]}" update || say "some package lists could not be updated"
    (cd "$work" && "${apt[@]}" download "${packages[@]}")
    for archive in "$work"/*.deb; do dpkg-deb --extract "$archive" "$work/root"; done
    mv "$work/root/usr" "$folder"
    rm -r "$work"
}

# Further arguments are names in requirements.txt, which gives their versions.
install_python_packages() {
    local folder=$1 requirements=${0%/*}/requirements.txt present name pinned missing=()
    install_packages python3-dev python3-venv
    [[ -x $folder/bin/pip ]] || python3 -m venv "$folder"
    present=$("$folder/bin/pip" freeze)
    for name in "${@:2}"; do
        pinned=$(grep "^$name==" "$requirements")
        grep -qixF "$pinned" <<<"$present" || missing+=("$pinned")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]} into $folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check -c "$requirements" "${missing[@]}"
}

# Further arguments are Debian packages.
prepare_tests() {
    # The tests cover every format that the program reads, so they need the codecs.
    install_packages "${c_tests[@]}" "${parsers[@]}" "${codecs[@]}" "${@:2}"
    install_python_packages "$1" "${python_peers[@]}" "${python_extras[@]}" pytest mypy PyYAML \
        dask distributed example-robot-data ompl
}

# Debian has neither Coal nor Jolt. The benchmarks run without them, so a failure here is not fatal.
install_conda_peers() {
    local folder=$1 packages=(libcoal=3.0 eigen jolt-physics=5.5)
    [[ ! -d $folder/include/coal ]] || return 0
    if [[ -e $folder ]] || ! have micromamba; then
        say "to compare with Coal and Jolt, install ${packages[*]} from conda-forge into $folder"
        return
    fi
    say "installing ${packages[*]} into $folder"
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "${packages[@]}" ||
        say "Coal and Jolt could not be installed"
}

# Debian has none. Its test is skipped without one, so a failure here is not fatal.
install_free_threaded_python() {
    local folder=$1
    if have python3.14t || [[ -x $folder/bin/python3.14t ]]; then return; fi
    if [[ -e $folder ]] || ! have micromamba; then
        say "to test without the GIL, put python3.14t on the PATH"
        return
    fi
    say "installing a free-threaded Python into $folder"
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge python-freethreading=3.14 ||
        say "it could not be installed"
}

# Only FCPW's Python module is packaged. The benchmarks run without it, too.
install_fcpw() {
    local folder=$1/fcpw
    [[ ! -d $folder/fcpw ]] || return 0
    install_packages python3-dev python3-pip
    say "installing FCPW's Python module into $folder"
    /usr/bin/python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: \
        --target "$folder" fcpw==1.2.0 numpy || say "FCPW could not be installed"
}

case ${1-} in
build)
    install_packages "${program[@]}"
    ;;
c-tests)
    install_packages "${c_tests[@]}"
    ;;
optional)
    install_packages "${codecs[@]}" chromium locales
    add_comma_locale
    ;;
test)
    prepare_tests "$2"
    ;;
clang)
    prepare_tests "$2" clang
    ;;
fuzz)
    install_packages "${c_tests[@]}" "${parsers[@]}" "${codecs[@]}" clang libclang-rt-dev llvm
    install_python_packages "$2"
    ;;
coverage)
    install_python_packages "$2" gcovr
    ;;
wheel)
    install_packages "${compiler[@]}" "${codecs[@]}"
    install_python_packages "$2" "${wheel_tools[@]}"
    ;;
packaging)
    install_packages "${program[@]}" "${codecs[@]}" pkg-config git
    install_python_packages "$2" pytest "${wheel_tools[@]}"
    ;;
free-threaded)
    install_free_threaded_python "$2"
    ;;
windows)
    install_packages make cmake gcc-mingw-w64-x86-64-posix wine wine64
    ;;
arm)
    install_packages "${compiler[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    unpack_arm_libraries "$2"
    ;;
lint)
    # All the code is analysed, so here the codecs' headers are not optional.
    install_packages "${c_tests[@]}" "${parsers[@]}" "${codecs[@]}" clang clang-format clang-tidy shellcheck
    install_python_packages "$2" ruff mypy numpy
    ;;
bench)
    install_packages "${program[@]}" g++ libfcl-dev libccd-dev libbullet-dev libcgal-dev \
        libembree-dev libopenvdb-dev
    install_conda_peers "$2"
    install_fcpw "$2"
    ;;
bench-python)
    install_packages "${program[@]}"
    # trimesh needs these three for COLLADA and 3MF.
    install_python_packages "$2" "${python_peers[@]}" lxml networkx pycollada mujoco
    ;;
*)
    echo "usage: $0 TARGET [FOLDER]; the targets are listed at the top of the script" >&2
    exit 2
    ;;
esac
