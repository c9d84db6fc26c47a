#!/usr/bin/env bash
# Prints the Debian mirror that this system's apt uses.
set -euo pipefail

# shellcheck disable=SC2016 # apt expands it
mirrors=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')
if [[ -z $mirrors ]]; then
    echo "apt has no package list from a Debian mirror; run apt-get update" >&2
    exit 1
fi
head -n 1 <<<"$mirrors"
