# shellcheck shell=bash
# The stages fuzz, sanitize and sanitize-all, which have builds of their own. See docs/development.md.

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1} TSAN_OPTIONS=${TSAN_OPTIONS:-halt_on_error=1}

# The inputs that each fuzz target gets: a few seconds' worth.
declare -A fuzz_runs=([notation]=15000 [spec-flags]=6000 [spec-canonical]=6000 [spec-file]=4000 [import]=3000
  [certificate]=10000 [formula]=10000)

# choose_launcher PRESET SANITIZERS: sets $launcher to what runs such programs here, or fails where nothing does.
# A sanitizer needs fixed ranges of addresses, and LeakSanitizer needs ptrace; a sandbox may deny either.
choose_launcher() {
  local probe=build/$1/probe
  launcher=(env)
  mkdir -p "build/$1"
  "$(clang_tool clang)" "-fsanitize=$2" -x c -o "$probe" - <<<'int main(void) { return 0; }' ||
    fail "Clang cannot build with -fsanitize=$2; is libclang-rt-dev installed?"
  if setarch --addr-no-randomize true 2>/dev/null; then launcher=(setarch --addr-no-randomize); fi
  if "${launcher[@]}" "$probe" 2>"$probe.log"; then return; fi
  launcher+=(env "ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0")
  if "${launcher[@]}" "$probe" 2>/dev/null; then
    say "SKIPPED the check for leaks: LeakSanitizer does not work here"
    return
  fi
  say "SKIPPED $1: even an empty program fails under it here: $(head -n 2 "$probe.log")"
  return 1
}

# sanitized_build PRESET TARGET...
sanitized_build() {
  local preset=$1 log=build/$1/build.log
  shift
  { CC=$(clang_tool clang) CXX=$(clang_tool clang++) cmake --preset "$preset" &&
    cmake --build --preset "$preset" --parallel "$(parallel_jobs)" --target "$@"; } >"$log" 2>&1 || {
    tail -n 60 "$log" >&2
    fail "the $preset build failed; all of its output is in $log"
  }
}

# From the seeds alone each time, so that a run does not depend on the one before.
fuzz_target() {
  local target=$1 folder=build/asan/fuzz/$1 factor=${ZEROWORD_FUZZ_FACTOR:-1}
  rm -rf "$folder/corpus"
  mkdir -p "$folder/corpus"
  csplit --quiet --suppress-matched --prefix "$folder/corpus/seed" "tests/fuzz/seeds/$target.txt" '/^%%$/' '{*}'
  truncate --size=-1 "$folder"/corpus/seed*
  ZEROWORD_FUZZ_TARGET=$target "${launcher[@]}" build/asan/tests/bin/fuzz "$folder/corpus" \
    "-dict=tests/fuzz/words/${target%%-*}.dict" "-seed=${ZEROWORD_TEST_SEED:-1}" \
    "-runs=$((fuzz_runs[$target] * factor))" "-max_total_time=$((20 * factor))" -max_len=256 -timeout=120 \
    -len_control=10 -reload=0 -print_funcs=0 "-artifact_prefix=$folder/" >"$folder/log" 2>&1 || {
    tail -n 60 "$folder/log" >&2
    return 1
  }
  say "$target: $(tail -n 1 "$folder/log")"
}

stage_fuzz() {
  local target status=0
  choose_launcher asan address,undefined || return 0
  sanitized_build asan fuzz
  for target in "${!fuzz_runs[@]}"; do fuzz_target "$target" || status=1; done
  return "$status"
}

stage_sanitize() {
  if choose_launcher asan address,undefined; then
    sanitized_build asan number_test primality_test
    "${launcher[@]}" build/asan/tests/bin/number_test --gtest_brief=1
    "${launcher[@]}" build/asan/tests/bin/primality_test --gtest_brief=1 \
      --gtest_filter='Certificate.*:Lucas.*:TrialSieve.*:ProveExponents.Agrees*-*SmallComposite'
  fi
  if choose_launcher tsan thread; then
    sanitized_build tsan jobs_test
    # Some of the others are too slow unoptimised.
    "${launcher[@]}" build/tsan/tests/bin/jobs_test --gtest_brief=1 --gtest_filter='Jobs.AreShared*:Limits.*'
  fi
}

stage_sanitize-all() {
  if choose_launcher asan address,undefined; then
    sanitized_build asan all
    "${launcher[@]}" ctest --preset asan --parallel "$(parallel_jobs)" --no-tests=error
    ZEROWORD_BINARY=build/asan/bin/zeroword "${launcher[@]}" build/python/bin/pytest tests/end_to_end
  fi
  if choose_launcher tsan thread; then
    sanitized_build tsan all
    "${launcher[@]}" ctest --preset tsan --parallel "$(parallel_jobs)" --no-tests=error
  fi
}
