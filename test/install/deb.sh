#!/usr/bin/env bash
# Makes the .deb of a build, and checks what it holds and needs.
#
# usage: deb.sh BUILD
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cpack --config "$1/CPackConfig.cmake" -B "$scratch"
cd "$scratch"
set -x
dpkg-checkbuilddeps -d "$(dpkg-deb --field gangway_*.deb Depends)" /dev/null
dpkg-deb --field gangway_*.deb Depends | grep 'clang-22.*flang-22.*libllvm22'
dpkg-deb --extract gangway_*.deb root
[[ -f root/usr/share/man/man1/gwcc.1.gz ]]
root/usr/bin/gwcc -acc root/usr/share/doc/gangway/examples/laplace/*.c -o laplace
./laplace 64 4
