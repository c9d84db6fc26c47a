#!/usr/bin/env bash
# Runs the program of Debian 14 that has this script's name, on the C library that came with it.
# `make newer-tools` copies this into build/newer-tools/bin, once for each program.
set -euo pipefail

root=${0%/*}/..
libraries=("$root"/usr/lib/*-linux-gnu*)
loaders=("${libraries[0]}"/ld-*.so.*)
exec "${loaders[0]}" --library-path "${libraries[0]}" "$root/usr/bin/${0##*/}" "$@"
