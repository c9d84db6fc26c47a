#!/usr/bin/env bash
# `make test-package`: package.sh FOLDER takes the Debian packages there through lintian. Then it
# tries them, and a build from a clone, each in an overlay of this machine's root that has no
# network and no checkout, and that is gone afterwards.
set -euo pipefail
trap 'echo "package.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR

# In the overlay, this folder has the packages, a bare repository and the tests' own files.
copies=/opt/spvcache-test
user=spvcache-test
home=/home/$user

as_user() {
    setpriv --reuid $user --regid $user --clear-groups env -C $home HOME=$home "$@"
}

# use PREFIX LIBRARY-FOLDER [VARIABLE=VALUE...]
use() {
    as_user env -i -C "$(as_user mktemp -d)" HOME=$home PATH="$1/bin:/usr/bin:/bin" "${@:3}" \
        $copies/tests/install/user/use.sh "$1" "$2"
    as_user env -i PATH="$1/bin:/usr/bin:/bin" man -w spvcache spvcached spvcache-opt
    rm -rf $home/.cache $home/.local/state
    rmdir --ignore-fail-on-non-empty $home/.local
}

assert_nothing_left() {
    find "$@" -iname '*spvcache*' | diff /dev/null -
}

try_packages() {
    dpkg --install $copies/*.deb
    use /usr "/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)"
    find /etc/systemd -name 'spvcache*' | diff /dev/null - # no daemon is enabled
    [[ -f /usr/lib/systemd/user/timers.target.wants/spvcache-precompile.timer ]]
    for package in "$copies"/*.deb; do dpkg-deb --field "$package" Package; done | xargs dpkg --purge
    assert_nothing_left /usr /lib/ /etc
}

try_clone() {
    local own=$home/.local odd=$home/odd
    chown -R $user $copies/spvcache.git
    as_user git clone --quiet file://$copies/spvcache.git clone
    as_user make -C clone --silent --jobs="$(nproc)"
    make -C $home/clone --silent install
    as_user make -C clone --silent install PREFIX=$own
    as_user make -C clone --silent install PREFIX=$odd LIBDIR=$odd/lib64 DATADIR=$odd/data/all \
        MANDIR=$odd/man
    as_user make -C clone --silent clean
    mv $home/clone $home/away

    # These two must use their own layers, although there is one in /usr/local.
    use $own $own/lib PKG_CONFIG_PATH=$own/lib/pkgconfig LD_LIBRARY_PATH=$own/lib
    as_user make -C away --silent uninstall PREFIX=$own
    use $odd $odd/lib64 PKG_CONFIG_PATH=$odd/lib64/pkgconfig LD_LIBRARY_PATH=$odd/lib64
    as_user make -C away --silent uninstall PREFIX=$odd DATADIR=$odd/data/all
    [[ ! -e $own && ! -e $odd ]]
    use /usr/local /usr/local/lib
    make -C $home/away --silent uninstall
    assert_nothing_left /usr
}

# enter_overlay PACKAGES SCRATCH TRIAL runs in new namespaces, which take its mounts with them.
enter_overlay() {
    local root=$2/root
    mount -t tmpfs tmpfs "$2"
    mkdir "$2"/{root,upper,work}
    mount -t overlay overlay -o "lowerdir=/,upperdir=$2/upper,workdir=$2/work" "$root"
    mount -t proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount -t tmpfs tmpfs "$root/run"
    [[ ! -d $root$PWD ]] || mount -t tmpfs tmpfs "$root$PWD"
    mount -t tmpfs tmpfs "$root/tmp"

    mkdir -p "$root$copies"
    cp -r --parents tests/install tests/support/shaders "$root$copies"
    cp "$1"/*.deb "$root$copies"
    git clone --quiet --bare --no-local . "$root$copies/spvcache.git"
    chmod -R a+rX "$root$copies"
    chroot "$root" useradd --create-home --user-group $user
    chroot "$root" $copies/tests/install/package.sh "$3"
}

main() {
    ((EUID == 0)) || { echo "test-package needs root, for its overlay" >&2 && exit 1; }
    lintian --allow-root --fail-on error "$1"/*.changes
    scratch=$(mktemp -d)
    trap 'rmdir "$scratch"' EXIT
    for trial in try_packages try_clone; do
        env -u MAKEFLAGS -u MAKELEVEL -u TMPDIR unshare --mount --net --ipc --pid --kill-child \
            "$0" enter_overlay "$1" "$scratch" $trial
        echo "package.sh: $trial passed"
    done
}

case $1 in
enter_overlay | try_packages | try_clone) "$@" ;;
*) main "$1" ;;
esac
