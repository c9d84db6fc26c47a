#!/usr/bin/env bash
# unpack.sh SUITE FOLDER PACKAGE... unpacks packages of another Debian release, without their
# dependencies. It needs no root, and apt works on lists of its own.
set -euo pipefail
suite=$1 folder=$2
shift 2

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$folder"
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [signed-by=$keyring] $("$(dirname "$0")/mirror.sh") $suite main" >"$state/sources.list"
apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$state/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$state"
    -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)")

"${apt[@]}" update --error-on=any
(cd "$state" && "${apt[@]}" download "$@")
for package in "$state"/*.deb; do
    dpkg-deb --extract "$package" "$folder"
done
