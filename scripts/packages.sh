# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that zeroword needs, and their installation. In "a|b" either will do, and the
# first that apt offers is installed. The CUDA Toolkit is optional, and never installed from here.

program_packages=(
  g++ cmake ninja-build ccache "pkgconf|pkg-config"
  libflint-dev libfplll-dev libgmp-dev libmpfr-dev libhwy-dev libssl-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libpq-dev postgresql libtomlplusplus-dev libicu-dev libcsv-dev libabsl-dev libspdlog-dev
)

# That of Debian 12 and Ubuntu 24.04. Earlier releases have 1.30, whose package lacks CMake's files.
oldest_grpc=1.51

# clang-tidy 22 passes over the system's headers, and so takes a third of the time. Debian's default LLVM, 14,
# will not do: it cannot parse libstdc++ 12's <ranges>, and lacks models of most Arm cores.
test_packages=(
  libgtest-dev libgmock-dev valgrind python3-venv python3-dev ca-certificates shellcheck make openssl
  "clang-19|clang-18" "libclang-rt-19-dev|libclang-rt-18-dev"
  "clang-format-19|clang-format-18" "clang-tidy-22|clang-tidy-19|clang-tidy-18"
  slurmctld slurmd slurm-client munge pgbouncer
  dpkg-dev xz-utils file groff-base zsh fish
)
# The Arm targets, the NEON engine and a processor without ADX are tested under emulation.
test_packages+=(qemu-user gcc-arm-linux-gnueabihf libc6-dev-armhf-cross "llvm-19|llvm-18")
[[ $HOSTTYPE == aarch64 ]] || test_packages+=(g++-aarch64-linux-gnu)
# Generated libraries are linked for macOS, and run for Windows.
test_packages+=("lld-19|lld-18" gdb)
[[ $HOSTTYPE != x86_64 ]] || test_packages+=(gcc-mingw-w64-x86-64-win32 wine wine64)
# For `gen --language rust`. Debian's Rust would conflict with its rustup, and is not needed beside any other.
test_packages+=(librust-subtle-dev)
command -v cargo >/dev/null || test_packages+=(cargo rust-clippy rustfmt)

# Prints those of its arguments that no installed package satisfies.
missing_packages() {
  local entry name status
  local -A installed=()
  local -a names
  IFS='| ' read -ra names <<<"$*"
  while read -r name status; do
    [[ $status != installed ]] || installed[$name]=1
  done <<<"$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "${names[@]}" 2>/dev/null)"
  # A server of any version will do, with or without the package that names the default one.
  if compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then installed[postgresql]=1; fi
  for entry; do
    for name in ${entry//|/ }; do
      [[ -z ${installed[$name]:-} ]] || continue 2
    done
    printf '%s ' "$entry"
  done
}

# Prints the version that apt would install, or nothing.
offered_version() { LC_ALL=C apt-cache policy "$1" | awk '$1 == "Candidate:" && $2 ~ /^[0-9]/ { print $2; exit }'; }

require_recent_system() {
  local version
  version=$(offered_version libgrpc++-dev)
  [[ -n $version ]] && dpkg --compare-versions "$version" lt "$oldest_grpc" || return 0
  fail "this system is too old: it offers gRPC $version, and zeroword needs $oldest_grpc.
Use Debian 12, Ubuntu 24.04 or later. If you have installed newer libraries yourself, set ZEROWORD_SKIP_PACKAGES=1."
}

# Prints the first name of "a|b" that apt can install, or else the first.
offered_package() {
  local name
  if [[ $1 == *'|'* ]]; then
    for name in ${1//|/ }; do
      if [[ -n $(offered_version "$name") ]]; then
        echo "$name"
        return
      fi
    done
  fi
  echo "${1%%|*}"
}

# Standard input and output belong to zeroword, so apt gets neither.
apt_as_root() {
  local -a command=(env DEBIAN_FRONTEND=noninteractive NEEDRESTART_MODE=l LC_ALL=C.UTF-8
    apt-get -qq -o DPkg::Lock::Timeout=600 -o Acquire::Retries=3 -o Dpkg::Use-Pty=0 "$@")
  if ((EUID == 0)); then
    "${command[@]}"
  elif [[ -t 2 ]]; then
    sudo "${command[@]}"
  else
    sudo --non-interactive "${command[@]}"
  fi </dev/null >&2 9>&-
}

install_missing() {
  # Other systems bring their own libraries, and CMake names any that is absent.
  if [[ -n ${ZEROWORD_SKIP_PACKAGES:-} ]] || ! command -v dpkg-query >/dev/null; then return; fi
  local entry
  local -a missing chosen=()
  read -ra missing <<<"$(missing_packages "$@")"
  # Asking apt takes most of a second, which a tree that has been built does not pay.
  if ((${#missing[@]})) || [[ ! -e ${build_directory:?}/build.ninja ]]; then require_recent_system; fi
  ((${#missing[@]})) || return 0

  local remedy="as root, run: apt-get install ${missing[*]%%|*}"
  remedy+=$'\nIf they are installed in another way, set ZEROWORD_SKIP_PACKAGES=1.'
  ((EUID == 0)) || command -v sudo >/dev/null || fail "packages are missing and there is no sudo; $remedy"
  say "installing missing packages: ${missing[*]%%|*}"
  # One dead source fails the update, yet the others may hold all that is needed.
  apt_as_root update || say "could not update every package list; trying with those at hand"
  require_recent_system  # a new system had no package lists until now
  for entry in "${missing[@]}"; do chosen+=("$(offered_package "$entry")"); done
  apt_as_root install --yes --no-install-recommends --no-remove "${chosen[@]}" ||
    fail "could not install the packages; $remedy"
}
