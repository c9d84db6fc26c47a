#!/usr/bin/env bash
# enter.sh ROOT [FOLDER...] -- COMMAND... runs a command in that Debian root, with no network. It
# can write to the working folder and read the others. Every process that it starts ends with it.
set -euo pipefail
root=$1
shift

shared=()
while [[ $1 != -- ]]; do
    folder=$(realpath -e -- "$1")
    shared+=(--ro-bind "$folder" "$folder")
    shift
done
for folder in usr etc opt/sid var/cache; do
    shared+=(--ro-bind "$root/$folder" "/$folder")
done
for folder in bin lib lib64 sbin; do
    shared+=(--symlink "usr/$folder" "/$folder")
done
exec bwrap --unshare-pid --unshare-net --unshare-ipc --die-with-parent --proc /proc --dev /dev \
    --ro-bind /sys /sys --tmpfs /tmp "${shared[@]}" --bind "$(pwd -P)" "$(pwd -P)" \
    --clearenv --setenv PATH /usr/bin:/usr/games --setenv LANG C.UTF-8 "$@"
