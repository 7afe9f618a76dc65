#!/usr/bin/env bash
# Installs a build, moves the tree, and uses it. Then breaks it, for gangway info.
#
# usage: tree.sh BUILD
set -euo pipefail
umask 022

scratch=$(mktemp -d -p /tmp)
trap 'rm -rf "$scratch"' EXIT
chmod a+rx "$scratch"
cmake --install "$1" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved here"
mv "$scratch/first" "$prefix"
"$(dirname "$0")/as-a-user.sh" "$prefix" examples.sh integration.sh

# usage: says TEXT COMMAND...
says() {
  local output
  output=$("$prefix/bin/$2" "${@:3}" 2>&1) || true
  [[ $output == *"$1"* ]] || { echo "expected '$1' in: $output" && exit 1; }
}

echo "--defsym=main=0 -Map '$scratch/link map'" >"$prefix/lib/gangway/link.flags"
"$prefix/bin/gwcc" -x c /dev/null -o "$scratch/linked"
[[ -s "$scratch/link map" ]]

link=$prefix/lib/gangway/llvm-bin
llvm=$(readlink "$link")
ln -sfn "$scratch/llvm" "$link"
says "clang' is missing" gangway info
says "ln -sfn FOLDER $scratch/moved\\ here/lib/gangway/llvm-bin" gwcc -c any.c

mkdir "$scratch/llvm"
printf '#!/bin/sh\necho clang version 21.1.8\n' >"$scratch/llvm/clang"
printf '#!/bin/sh\necho flang version 22.1.99\n' >"$scratch/llvm/flang"
chmod +x "$scratch"/llvm/*
says "problem: Clang is 21.1.8, but" gangway info
says "problem: Flang is 22.1.99, but" gangway info

ln -sfn "$llvm" "$link"
rm "$prefix/lib/gangway/libflang_rt.runtime.a"
says "problem: libflang_rt.runtime.a is missing" gangway info
rm "$prefix/lib/gangway/GangwayFlang.so"
says "built without Fortran" gwfortran -c any.f90
