# shellcheck shell=bash
# What ./run and ./run-tests share: packages, the lock and the build. The caller sets $root. Nothing here reads
# standard input, writes standard output or changes the working directory.
: "${root:?}"
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

build_directory=$root/build

say() { printf '%s: %s\n' "${0##*/}" "$1" >&2; }

fail() {
  say "$1"
  exit "${2:-1}"
}

# Two Ninjas in one folder corrupt each other's logs. The lock is descriptor 9, so it ends with the process.
lock_build() {
  mkdir -p "$build_directory" || fail "cannot create $build_directory"
  [[ -w $build_directory ]] || return 0
  exec 9>>"$build_directory/.lock"
  flock --wait 2 9 || {
    say "waiting for another build"
    flock 9
  }
}

unlock_build() { exec 9>&-; }

# One job a core, as far as memory allows: a compiler takes up to 1.5 GB.
parallel_jobs() {
  local jobs name kilobytes _
  jobs=$(nproc)
  while read -r name kilobytes _; do
    if [[ $name == MemAvailable: ]] && ((kilobytes / 1500000 < jobs)); then jobs=$((kilobytes / 1500000)); fi
  done </proc/meminfo
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

cached_setting() { sed -n "s/^$1:[A-Z]*=//p" "$build_directory/CMakeCache.txt" 2>/dev/null || true; }

# The release preset leaves the test settings alone, so ./run never undoes a test build.
configure() {
  local preset=$1 log=$build_directory/configure.log
  # A build that was copied or moved along with the tree still points at the old sources.
  if [[ -e $build_directory/CMakeCache.txt && ! $(cached_setting CMAKE_HOME_DIRECTORY) -ef $root ]]; then
    rm -rf "$build_directory"/{CMakeCache.txt,CMakeFiles,build.ninja}
  fi
  if [[ -e $build_directory/build.ninja && ! $root/CMakePresets.json -nt $build_directory/build.ninja ]]; then
    [[ $preset == test && $(cached_setting ZEROWORD_TESTS) != ON ]] || return 0
  fi
  say "configuring the $preset build"
  (cd "$root" && cmake --preset "$preset") </dev/null >"$log" 2>&1 9>&- || {
    cat "$log" >&2
    fail "CMake failed"
  }
}

# Reads Ninja's output. Silent where there is nothing to do; else one line, and a count on a terminal.
show_progress() {
  local line started=
  while IFS= read -r line; do
    [[ $line == '['*/*'] '* && $line != *'Re-checking globbed'* ]] || continue
    [[ -n $started ]] || say "building (the first build takes some minutes)"
    started=1
    if [[ -t 2 ]]; then printf '\r\033[K%s' "${line%% *}" >&2; fi
  done
  if [[ -n $started && -t 2 ]]; then printf '\r\033[K' >&2; fi
}

# build PRESET TARGET
build() {
  local log=$build_directory/build.log
  if [[ ! -w $build_directory ]]; then
    [[ $2 == zeroword && -x $build_directory/bin/zeroword ]] || fail "cannot write to $build_directory"
    [[ $(ninja -C "$build_directory" -n zeroword 2>&1) == *'no work to do'* ]] ||
      say "cannot write to $build_directory; running the program that is there, which may be stale"
    return
  fi
  configure "$1"
  NINJA_STATUS='[%f/%t] ' ninja -C "$build_directory" -j "$(parallel_jobs)" "$2" </dev/null 2>&1 9>&- |
    tee "$log" | show_progress || {
    grep -v '^\[[0-9]*/[0-9]*\] ' "$log" | tail -n 60 >&2 || true
    fail "the build failed; all of its output is in $log"
  }
}
