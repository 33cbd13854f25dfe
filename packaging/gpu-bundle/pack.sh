#!/usr/bin/env bash
# pack.sh BUILD writes BUILD/zeroword-gpu.tar.gz from a test build. It holds:
#   run, checks.sh   what the user starts, and the checks that it makes
#   loader/          glibc and xz, since a bare machine may have an older glibc and no xz
#   programs.tar.xz  the programs, and the other libraries
#   nvrtc/           NVRTC, where the toolkit has it and it fits
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$here/../..
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
build_directory=$(readlink -f "$1")

most_bytes=$((48 << 20))
programs=("$build_directory"/{bin/zeroword,tests/bin/{gpu_test,arithmetic_gpu_test,engine_rates,sample_rates,cuda_arithmetic}})
work=$build_directory/gpu-bundle
bundle=$work/zeroword-gpu
archive=$build_directory/zeroword-gpu.tar.gz

# The programs share most of their code, which a window as long as the input finds.
compress() { xz --threads=1 --x86 --lzma2=preset=6,dict=128MiB; }

# The paths of the libraries that these files load, the loader among them.
libraries_of() { ldd "$@" | sed -n 's|^\s\(.* => \)\?\(/.*\) (0x.*|\2|p' | sort -u; }

pack_loader() {
  local -a files
  mapfile -t files < <(libraries_of "$(command -v xz)")
  cp --dereference "$(command -v xz)" "${files[@]}" "$bundle/loader"
  ln --symbolic --relative "$bundle"/loader/ld-linux* "$bundle/loader/ld.so"
}

# ICU's data library has 30 MB, and decoding Unicode needs none of it. So an empty one takes its place, as in ICU's
# own builds without data.
empty_icu_data() {
  local name=${1##*/}
  echo "const char icudt${name##*.}_dat[64] __attribute__((aligned(16))) = {0};" |
    cc -shared -nostdlib -x c - -Wl,-soname,"$name" -o "$1"
}

pack_programs() {
  local folder=$work/programs file glibc
  mkdir -p "$folder"/{bin,lib,libexec}
  cp "$here/launch.sh" "$folder/libexec"
  for file in "${programs[@]}"; do
    strip -o "$folder/libexec/${file##*/}" "$file"
    ln --symbolic ../libexec/launch.sh "$folder/bin/${file##*/}"
  done
  # NVIDIA's libraries load the last three, which work only beside the libc that they came with.
  glibc=$(dirname "$(libraries_of "${programs[0]}" | grep '/libc\.so')")
  while read -r file; do
    [[ -e $bundle/loader/${file##*/} ]] || cp --dereference "$file" "$folder/lib"
  done < <(libraries_of "${programs[@]}" && printf '%s\n' "$glibc"/lib{dl.so.2,pthread.so.0,rt.so.1})
  empty_icu_data "$folder"/lib/libicudata.so.*
  tar --create --sort=name --owner=0 --group=0 --directory "$folder" . | compress >"$bundle/programs.tar.xz"
}

# That of the toolkit which built the programs, so that one driver runs both. Compressing it takes minutes, so the
# result is kept.
pack_nvrtc() {
  local toolkit file name kept
  toolkit=$(dirname "$(readlink -f "$(cached_setting CMAKE_CUDA_COMPILER)")")/..
  for file in "$toolkit"/{lib64,lib,lib/*-linux-gnu}/libnvrtc{.so,-builtins.so}; do
    [[ -e $file ]] || continue
    name=$(objdump --private-headers "$file" | awk '$1 == "SONAME" { print $2 }')
    kept=$work/$name-$(cksum <"$file" | tr ' ' -).xz
    [[ -e $kept ]] || { compress <"$file" >"$kept.part" && mv "$kept.part" "$kept"; }
    cp "$kept" "$bundle/nvrtc/$name.xz"
  done
}

write_archive() {
  tar --create --gzip --owner=0 --group=0 --file "$archive" --directory "$work" zeroword-gpu
  bytes=$(stat --format=%s "$archive")
}

grep -q '\.cu\.o' "$build_directory/build.ninja" ||
  fail "the bundle needs the CUDA engines, and this build has none: see ZEROWORD_CUDA in cuda/README.md"
rm -rf "$bundle" "$work/programs" "$archive"
mkdir -p "$bundle"/{loader,nvrtc}
cp "$here/run.sh" "$bundle/run"
cp "$here/checks.sh" "$root/LICENSE" "$bundle"
pack_loader
pack_programs
pack_nvrtc
write_archive
if ((bytes >= most_bytes)); then
  rm -f "$bundle"/nvrtc/*
  write_archive
fi
((bytes < most_bytes)) || { rm "$archive" && fail "the bundle would have $bytes bytes, and may have 48 MiB"; }
compgen -G "$bundle/nvrtc/*" >/dev/null || say "NVRTC is absent or too large, so the GPU's machine needs its own"
say "wrote $archive ($((bytes >> 10)) KiB). On the GPU's machine: tar xf ${archive##*/} && zeroword-gpu/run"
