# shellcheck shell=bash
# What the scripts that build, test and package share. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/${MPITIDY_BUILD:-build}
test_results=$build/test-results.json

# Clang's CMake package names programs from all four clang-* packages, and GCC
# supplies omp.h.
# shellcheck disable=SC2034
build_packages=(
  cmake ninja-build g++ llvm-22-dev libclang-22-dev libclang-cpp22-dev
  clang-22 clang-format-22 clang-tidy-22 clang-tools-22
  libflang-22-dev mpich libmpich-dev libgtest-dev libgmock-dev
)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the Debian packages that are missing, and removes none.
install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "${missing[@]}"
}

# Unpacks Debian packages under build/headers, for their headers alone. To
# install them could replace the system's own libc++.
unpack_headers() {
  local folder=$build/headers package
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  echo "Unpacking $*"
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && apt-get download -qq "$@" 2>/dev/null) ||
    { as_root apt-get update -qq && (cd "$folder" && apt-get download -qq "$@"); }
  for package in "$folder"/*.deb; do
    dpkg -x "$package" "$folder"
    rm "$package"
  done
  echo "$*" >"$folder/packages"
}

# A folder that was set up for Make stays so.
configure() {
  CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING "$@"
}

build_target() {
  [[ -e $build/build.ninja || -e $build/Makefile ]] || configure -DBUILD_TESTING=ON
  cmake --build "$build" --parallel "$(nproc)" --target "$1"
}

# Sets `passed` and `failed` from the last run of the tests. A build that gave
# no results counts as one failure.
# shellcheck disable=SC2034 # its callers read them
count_test_results() {
  passed=0 failed=1
  [[ -e $test_results ]] || return 0
  passed=$(grep -c '"code": "PASS"' "$test_results" || true)
  failed=$(grep -cE '"code": "(FAIL|XPASS|UNRESOLVED|TIMEOUT)"' "$test_results" || true)
}

project_version() {
  sed -n 's/^project(mpi-tidy VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt"
}

# Usage: create_environment FOLDER [-c CHANNEL] PACKAGES...
create_environment() {
  rm -rf "$1"
  micromamba create -qy --override-channels -p "$@" -c conda-forge
}
