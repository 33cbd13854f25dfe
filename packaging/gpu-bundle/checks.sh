# shellcheck shell=bash
# The rows of the GPU bundle's table. The programs are on the PATH.

# In seconds since the script began. A step ends here, whatever is left of its own limit.
deadline=470
table=()

# row RESULT DETAIL, for the current step. The result is passed, failed or skipped.
row() { table+=("$(printf '%-28s %-8s %7s  %s' "$step" "$1" $((SECONDS - started)) "$2")"); }

# begin NAME SECONDS
begin() {
  step=$1 started=$SECONDS limit=$(($2 < deadline - SECONDS ? $2 : deadline - SECONDS))
  log=$logs/${step//[^a-zA-Z0-9]/-}.log
  : >"$log"
  echo "$step ..." >&2
}

# Runs a command within the step's limit, with its messages in the log. `timeout 0` would set no limit.
limited() {
  ((limit > 0)) || return 124
  timeout --kill-after=2 "$limit" "$@" </dev/null 2>>"$log"
}

# failure STATUS
failure() {
  case $1 in
    124 | 137) row failed "did not end within $limit s" ;;
    *) row failed "status $1: $(tail -n 1 "$log")" ;;
  esac
}

# Gives the step its row where there is a reason to skip it.
skips() { [[ -n $1 ]] && row skipped "$1"; }

# Prints why the program cannot use a GPU, if that is what it says. Any other failure is left for the checks to show.
probe() {
  begin "$1" 15
  limited "${@:3}" >/dev/null || sed -n "s/^error: .*$2: //p" "$log"
}

# unit_tests NAME SECONDS PROGRAM FILTER PROCESSES
unit_tests() {
  local shard job status=0 passed skipped
  local -a jobs=()
  begin "$1" "$2"
  for ((shard = 0; shard < $5; shard++)); do
    GTEST_TOTAL_SHARDS=$5 GTEST_SHARD_INDEX=$shard limited "$3" --gtest_color=no "--gtest_filter=$4" >"$log.$shard" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || status=$?; done
  cat "$log".* >>"$log" && rm "$log".*
  passed=$(grep -c '^\[       OK \]' "$log") || true
  skipped=$(grep -c '^\[  SKIPPED \].* ms)$' "$log") || true
  if grep -q '^\[  FAILED  \]' "$log"; then
    row failed "$(awk '/^\[  FAILED  \].* ms\)$/ { sub(/,$/, "", $4); printf "%s ", $4 }' "$log")"
  elif ((status != 0)); then
    failure $status
  elif ((skipped > 0)); then
    row skipped "$skipped of $((passed + skipped)) tests: $(grep -m 1 -A 1 ': Skipped$' "$log" | tail -n 1)"
  elif ((passed > 0)); then
    row passed "tests: $passed"
  else
    row failed "no test ran"
  fi
}

# known_hits ENGINE PRIMES HITS SECONDS. With `--device cuda` the program refuses to fall back on the processor.
known_hits() {
  local summary hits figures
  begin "$1 on $2" $(($4 + 10))
  if skips "$no_gpu"; then return; fi
  limited zeroword search --primes "$2" --engine "$1" --device cuda --hits --no-store --time "$4" --format csv \
    >"$scratch/hits.csv" || { failure $? && return; }
  hits=$(tail -n +2 "$scratch/hits.csv" | sort -u | wc -l)
  # "Search finished: 3 hits among 1,000 candidates, in 2.6 s.", or "Search stopped: 1 hit among 9.5% of about 9.0e13 ..."
  summary=$(grep '^Search \(finished\|stopped\): ' "$log") || { row failed "it printed no summary" && return; }
  figures=$(sed 's/,//g; s/about //' <<<"$summary" | awk -v limit="$4" '
    $2 == "stopped:" && $6 + 0 > 0 { printf "%.2g candidates/s over %s of them", $6 / 100 * $8 / limit, $6 }
    $2 == "finished:" && $10 == "s." && $9 > 0 { printf "%.2g candidates/s, in %s s", $6 / $9, $9 }')
  figures=${figures:-$summary}
  if [[ $summary == 'Search stopped'* ]] && ((hits <= $3)); then
    row skipped "stopped after $4 s, so its $hits hits are unchecked; $figures"
  elif ((hits == $3)); then
    row passed "$hits hits; $figures"
  else
    row failed "$hits hits where $3 are known; $figures"
  fi
}

# benchmark NAME SECONDS REASON_TO_SKIP PATTERN COMMAND... shows the lines of output that match.
benchmark() {
  local line
  local -a lines
  begin "$1" "$2"
  if skips "$3"; then return; fi
  limited "${@:5}" >>"$log" || { failure $? && return; }
  mapfile -t lines < <(grep -E "$4" "$log" | tr -s ' ')
  ((${#lines[@]})) || { row failed "it printed no figure for a GPU" && return; }
  row passed "${lines[0]}"
  for line in "${lines[@]:1}"; do table+=("$(printf '%47s%s' '' "$line")"); done
}

# run_checks LOGS. The limits add up to less than the deadline, so that one hung step costs no other its time.
run_checks() {
  local logs=$1 scratch no_gpu no_arithmetic cores
  mkdir -p "$logs"
  scratch=$(mktemp -d)
  # shellcheck disable=SC2064
  trap "rm -rf ${scratch@Q}" EXIT
  # Nothing is read from the user's catalogue or sent to a server, and every kernel is compiled afresh.
  export ZEROWORD_HOME=$scratch ZEROWORD_LOCK=$scratch/lock LC_ALL=C
  unset ZEROWORD_SERVER ZEROWORD_DB
  cores=$(nproc)

  no_gpu=$(probe "looking for a GPU" '--device cuda' zeroword search --primes 3..7 --device cuda --hits --no-store)
  echo 1 >"$scratch/one"
  no_arithmetic=$(probe "looking for NVRTC" 'is not available' zeroword calc neg 7 --target cuda --in "$scratch/one")

  unit_tests "NVRTC (needs no GPU)" 30 arithmetic_gpu_test 'Nvrtc.*' 1
  unit_tests "search tests" 40 gpu_test '*' 1
  known_hits sieve 3..29 256628 45
  known_hits direct 3..23 22442 45
  unit_tests "arithmetic tests" 130 arithmetic_gpu_test '-Nvrtc.*' $((cores < 12 ? cores : 12))
  benchmark "engine rates" 35 "$no_gpu" 'cuda|GMP +cpu' engine_rates
  benchmark "sample rate" 20 "$no_gpu" 'trials/s' sample_rates 5 device=cuda
  benchmark "arithmetic rates" 40 "$no_arithmetic" ' a second' cuda_arithmetic

  {
    printf '%-28s %-8s %7s  %s\n' check result seconds detail
    printf '%s\n' "${table[@]}"
  } | tee "$logs/table.txt"
  echo "It took $SECONDS s. The logs are in $logs." >&2
  if grep -q '^.\{29\}failed' "$logs/table.txt"; then return 1; fi
  if grep -q '^.\{29\}skipped' "$logs/table.txt"; then return 77; fi
}
