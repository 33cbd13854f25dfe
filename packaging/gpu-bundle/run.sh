#!/usr/bin/env bash
# Runs every CUDA test and benchmark of zeroword in under eight minutes, and prints one table. The programs are
# unpacked beside this script, and the logs go to $1, or else to logs/ there.
# The status is 0 where every row passed, 1 where one failed, and 77 where the others were skipped.
set -euo pipefail
bundle=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/gpu-bundle/checks.sh
source "$bundle/checks.sh"

# shellcheck disable=SC2016
expand() { timeout 60 "$bundle/loader/ld.so" --library-path '$ORIGIN' "$bundle/loader/xz" --decompress --stdout "$1"; }

mkdir -p "$bundle/unpacked"
expand "$bundle/programs.tar.xz" | tar --extract --no-same-owner --directory "$bundle/unpacked"
for file in "$bundle"/nvrtc/*.xz; do
  [[ ! -e $file ]] || expand "$file" >"$bundle/unpacked/lib/$(basename "$file" .xz)"
done
logs=$(realpath --canonicalize-missing "${1:-$bundle/logs}")
cd "$bundle/unpacked" # a PATH cannot hold a folder whose name has a colon
PATH=bin:$PATH run_checks "$logs"
