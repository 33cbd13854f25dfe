#!/bin/sh
# Starts the program that it is named after, with the bundle's glibc and libraries. The driver is the machine's own.
folder=$(dirname "$(readlink -f "$0")")/..
# The loader splits its path at colons, and the bundle's own path may have one.
exec "$folder/../loader/ld.so" --library-path "\$ORIGIN/../../loader:\$ORIGIN/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
  "$folder/libexec/${0##*/}" "$@"
