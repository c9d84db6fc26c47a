#!/usr/bin/env bash
# dist.sh NAME ARCHIVE packs the sources under the folder NAME. The same sources give the same bytes.
set -euo pipefail

# In a checkout, the tracked files as they are now; in an unpacked archive, all but what was built.
if [[ -e .git ]]; then
    list=(git ls-files -z)
    date=$(git log -1 --format=%ct)
else
    list=(find . \( -path ./build -o -name __pycache__ -o -name .mypy_cache -o -path "./${2%/*}" \)
        -prune -o ! -type d -printf '%P\0')
    date=$(stat -c %Y Makefile)
fi

trap 'rm -f -- "$2.new"' EXIT
"${list[@]}" | LC_ALL=C sort -z |
    tar --create --null --files-from=- --format=gnu --transform="s|^|$1/|S" --owner=0 --group=0 \
        --numeric-owner --mode=u+w,go=rX --mtime="@${SOURCE_DATE_EPOCH:-$date}" |
    gzip -n >"$2.new"
mv -- "$2.new" "$2"
