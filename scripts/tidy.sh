# shellcheck shell=bash
# The stage tidy. Most of clang-tidy's time would go to the same system headers in every file, so they are parsed once.

# What the compiler compiled, less CUDA files, precompiled headers and protobuf's generated code.
tidy_inputs() {
  local file
  sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/compile_commands.json | sort -u | while read -r file; do
    case $file in
      *.cu | *.pb.cc | */build/proto/stubs.cc | */cmake_pch.hxx.cxx | */build/empty.cpp) continue ;;
      */Unity/*) grep '^#include' "$file" | grep -qv '\.pb\.cc"$' || continue ;;
    esac
    printf '%s\0' "$file"
  done
}

# precompile COMPILER FILE HEADER...
precompile() {
  local compiler=$1 file=$2
  shift 2
  printf '#include <%s>\n' "$@" >"$file.hpp"
  "$compiler" -std=c++20 -O2 -DFMT_SHARED -DGTEST_HAS_PTHREAD=1 -w -fpch-instantiate-templates \
    -x c++-header "$file.hpp" -o "$file"
}

# tidy_with PROGRAM PRECOMPILED [HEADER...]: checks the files on standard input. Clang 19 reports a deprecation inside the
# std::stable_sort of libstdc++ 12.
tidy_with() {
  local program=$1 precompiled=$2 compiler=${1/clang-tidy/clang++}
  local -a flags=(-Wno-unknown-warning-option -Wno-deprecated-declarations -Wno-ignored-gch)
  shift 2
  # The files' own levels of optimisation differ, which means nothing to these headers.
  if (($#)) && command -v "$compiler" >/dev/null && precompile "$compiler" "$precompiled" "$@" </dev/null; then
    flags+=(-include-pch "$precompiled" -Xclang -fno-validate-pch)
  fi
  xargs -0 -n 1 -P "$(parallel_jobs)" "$program" -p build --quiet --config-file=.clang-tidy \
    "${flags[@]/#/--extra-arg=}" 2>&1 | sed '/^[0-9]* warnings* generated\.$/d; /) Processing file /d'
}

stage_tidy() {
  local program status=0
  local -a common=(algorithm chrono filesystem fstream functional map memory mutex optional random set span sstream
    stop_token thread variant vector fmt/format.h)
  export GLIBC_TUNABLES=glibc.malloc.hugetlb=1  # huge pages save it a tenth of its time
  program=$(command -v clang-tidy-22 || clang_tool clang-tidy)
  # Those outside the unity builds have instruction sets of their own, whose macros a precompiled header would hide.
  tidy_inputs | grep -zv /Unity/ | tidy_with "$program" "" || status=1
  tidy_inputs | grep -z /Unity/ | grep -zv '_test\.dir/' |
    tidy_with "$program" "$PWD/build/tidy.pch" "${common[@]}" || status=1
  tidy_inputs | grep -z '_test\.dir/Unity/' |
    tidy_with "$program" "$PWD/build/tidy-tests.pch" "${common[@]}" gmock/gmock.h || status=1
  return "$status"
}
