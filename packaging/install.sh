#!/usr/bin/env bash
# `make install` and `make uninstall`; part.mk passes the folders in the environment. Each file and
# folder that is made goes into a record, so uninstalling needs no build and removes nothing else.
set -euo pipefail
umask 022

record=$DATADIR/spvcache/installed-files
layer=libVkLayer_spvcache.so
timer=spvcache-precompile.timer
optimizer_summary="SPIR-V optimizer that needs no daemon"

fail() {
    echo "install: $*" >&2
    exit 1
}

# The folders are written into units, manifests and pkg-config files, and listed in search paths.
check_folders() {
    local name
    for name in $INSTALL_FOLDERS; do
        case ${!name} in
        *[\"\'\\\$#:[:cntrl:]]*) fail "$name must not hold a quote, \\, \$, #, : or a line break" ;;
        /*) ;;
        *) [[ $name == PREFIX && -z $PREFIX ]] || fail "$name must start with /: '${!name}'" ;;
        esac
    done
    [[ $DESTDIR != \~* ]] || fail "DESTDIR starts with a ~ that the shell did not expand"
}

# Prints the folder $1 and those above it, as far as they do not exist yet.
missing_folders() {
    local folder=$1
    while [[ -n $folder && ! -d $DESTDIR$folder ]]; do
        printf '%s/\n' "$folder"
        folder=${folder%/*}
    done
}

# Makes room for the file $1. It is recorded first, in case the installation is cut short.
claim() {
    local folder=${1%/*}
    { missing_folders "$folder" && printf '%s\n' "$1"; } >>"$DESTDIR$record"
    [[ -d $DESTDIR$folder ]] || mkdir -p -- "$DESTDIR$folder"
}

# copy MODE FOLDER FILE...
copy() {
    local mode=$1 folder=$2 file
    shift 2
    for file; do
        claim "$folder/${file##*/}"
    done
    install -m "$mode" -t "$DESTDIR$folder" -- "$@"
}

# write PATH TEXT
write() {
    claim "$1"
    rm -f -- "$DESTDIR$1"
    printf '%s\n' "$2" >"$DESTDIR$1"
}

# link PATH TARGET
link() {
    claim "$1"
    ln -sfT -- "$2" "$DESTDIR$1"
}

# way FOLDER PATH prints the relative path from one to the other, past any symbolic links.
way() {
    realpath -m --relative-to="$DESTDIR$1" -- "$DESTDIR$2"
}

install_programs() {
    copy 755 "$BINDIR" "$BUILD"/{spvcache,spvcached,spvcache-opt,spvcache-reduce}
    local tool links=$LIBEXECDIR/spvcache
    copy 755 "$links" "$BUILD/spvcache-replay"
    for tool in opt reduce; do
        link "$links/spirv-$tool" "$(way "$links" "$BINDIR/spvcache-$tool")"
    done
}

# A folder as pkg-config wants it: by way of ${prefix} where it can be, and with spaces escaped.
pkg_config_folder() {
    local folder=$1
    [[ $folder != "$PREFIX"/* ]] || folder=\$\{prefix\}${folder#"$PREFIX"}
    printf '%s' "${folder// /\\ }"
}

# install_library NAME DESCRIPTION
install_library() {
    local soname
    soname=$(readlink "$BUILD/lib$1.so")
    copy 755 "$LIBDIR" "$BUILD/$soname"
    link "$LIBDIR/lib$1.so" "$soname"
    describe_library "$@"
}

# describe_library NAME DESCRIPTION
describe_library() {
    copy 644 "$INCLUDEDIR" "$BUILD/include/${1//-/_}.h"
    write "$PKGCONFIGDIR/$1.pc" "prefix=$(pkg_config_folder "$PREFIX")
libdir=$(pkg_config_folder "$LIBDIR")
includedir=$(pkg_config_folder "$INCLUDEDIR")

Name: $1
Description: $2
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir} -l$1"
}

# install_cmake_package SYSTEM. Among the data, CMake finds it also for a project with no compiler.
install_cmake_package() {
    local folder=$DATADIR/cmake/spvcache
    copy 644 "$folder" packaging/cmake/*.cmake
    write "$folder/spvcacheLayout.cmake" "set(version $VERSION)
set(system $1)
set(bin \"$(way "$folder" "$BINDIR")\")
set(lib \"$(way "$folder" "$LIBDIR")\")
set(include \"$(way "$folder" "$INCLUDEDIR")\")"
}

# install_layer LIBRARY FOLDER MANIFEST
install_layer() {
    local manifests text before after key='"library_path": "'
    copy 755 "$2/spvcache" "$1"
    for manifests in vulkan/{implicit,explicit}_layer.d; do
        text=$(<"$BUILD/share/$manifests/$3")
        before=${text%%"$key"*}$key
        after=\"${text#*"$key"*\"}
        write "$DATADIR/$manifests/$3" \
            "$before$(way "$DATADIR/$manifests" "$2/spvcache/$layer")$after"
    done
}

# install_units KIND FOLDER
install_units() {
    local unit text program
    for unit in "systemd/$1"/*; do
        text=$(<"$unit")
        if [[ $text =~ ExecStart=([a-z]+) ]]; then
            program=${BINDIR//%/%%}/${BASH_REMATCH[1]}
            text=${text/"Executable=/usr/bin/${BASH_REMATCH[1]}"/"Executable=$program"}
            [[ $program != *' '* ]] || program=\"$program\"
            text=${text/"${BASH_REMATCH[0]}"/"ExecStart=$program"}
        fi
        write "$2/${unit##*/}" "$text"
    done
}

install_manual() {
    local section
    for section in "$BUILD"/share/man/man*; do
        copy 644 "$MANDIR/${section##*/}" "$section"/*
    done
    copy 644 "$BASH_COMPLETION_DIR" "$BUILD"/share/bash-completion/completions/*
    copy 644 "$ZSH_COMPLETION_DIR" "$BUILD"/share/zsh/site-functions/*
    copy 644 "$FISH_COMPLETION_DIR" "$BUILD"/share/fish/vendor_completions.d/*
    copy 644 "$DOCDIR" README.md CHANGELOG.md LICENSE
    copy 644 "$DOCDIR/docs" docs/*.*
}

begin_record() {
    local made
    made=$(missing_folders "${record%/*}")
    mkdir -p -- "$DESTDIR${record%/*}"
    printf '%s\n' ${made:+"$made"} >>"$DESTDIR$record"
}

end_record() {
    LC_ALL=C sort -u -o "$DESTDIR$record" -- "$DESTDIR$record"
}

install_windows_all() {
    BUILD+=/windows LDCONFIG=
    begin_record
    copy 755 "$BINDIR" "$BUILD"/spvcache-opt.{exe,dll}
    copy 644 "$LIBDIR" "$BUILD"/libspvcache-opt{,.dll}.a
    describe_library spvcache-opt "$optimizer_summary"
    install_cmake_package Windows
    copy 644 "$DOCDIR" LICENSE
    end_record
}

install_all() {
    [[ ! -e $BUILD/lib32/$layer || $(way "$LIBDIR" "$LIB32DIR") != . ]] ||
        fail "LIB32DIR must differ from LIBDIR"
    begin_record

    install_programs
    install_library spvcache "Client of the spvcache shader cache daemon"
    install_library spvcache-opt "$optimizer_summary"
    copy 644 "$LIBDIR" "$BUILD/libspvcache-opt.a"
    install_layer "$BUILD/$layer" "$LIBDIR" VkLayer_spvcache.json
    if [[ -e $BUILD/lib32/$layer ]]; then
        install_layer "$BUILD/lib32/$layer" "$LIB32DIR" VkLayer_spvcache.i386.json
        copy 755 "$LIBEXECDIR/spvcache" "$BUILD/spvcache-replay32"
    fi
    install_units system "$SYSTEMD_SYSTEM_DIR"
    install_units user "$SYSTEMD_USER_DIR"
    link "$SYSTEMD_USER_DIR/timers.target.wants/$timer" "../$timer"
    install_manual
    install_cmake_package Linux
    end_record
}

uninstall_all() {
    [[ -f $DESTDIR$record ]] ||
        fail "nothing to uninstall: there is no $DESTDIR$record; use the PREFIX that install had"
    local path files=() folders=()
    # In reverse order, a folder comes after what it holds.
    while IFS= read -r path; do
        case $path in
        /*/) [[ ! -d $DESTDIR$path ]] || folders+=("$DESTDIR$path") ;;
        /*) files+=("$DESTDIR$path") ;;
        esac
    done < <(LC_ALL=C sort -ru -- "$DESTDIR$record")
    rm -f -- "${files[@]}"
    rm -- "$DESTDIR$record"
    for path in "${folders[@]}"; do
        [[ ! -d $path ]] || rmdir --ignore-fail-on-non-empty -- "$path"
    done
}

refresh_library_cache() {
    if [[ -z $DESTDIR && -n $LDCONFIG ]] && ((EUID == 0)); then
        PATH=$PATH:/sbin "$LDCONFIG" || echo "install: warning: $LDCONFIG failed" >&2
    fi
}

# Every build asks for the layout, also where the environment has a LIBDIR meant for something else.
if [[ $1 == layout ]]; then
    way=$(realpath -ms --relative-to="${BINDIR:-/}" -- "${DATADIR:-/}")
    printf '#define DATA_FROM_PROGRAMS "%s"\n' "${way//[\"\\]/_}"
    way=$(realpath -ms --relative-to="${BINDIR:-/}" -- "${LIBEXECDIR:-/}")
    printf '#define LIBEXEC_FROM_PROGRAMS "%s"\n' "${way//[\"\\]/_}"
else
    check_folders
    "$1_all"
    refresh_library_cache
fi
