#!/usr/bin/env bash
# The module, the CMake package, pkg-config, man and the shells find Gangway.

# A cluster links the module into a folder of its own.
mkdir -p modules/gangway
ln -s "$PREFIX"/share/modulefiles/gangway/* modules/gangway
PATH=/usr/bin:/bin
eval "$(MODULEPATH=$PWD/modules modulecmd bash load gangway)"
[[ $(command -v gwcc) == "$PREFIX/bin/gwcc" ]]

CC=gwcc cmake -S project -B own -G Ninja
cmake --build own
own/user

# Another compiler links Gangway's object.
gwcc -acc -c project/triple.c
CC=cc cmake -S project -B other -G Ninja -DOBJECT="$PWD/triple.o"
cmake --build other
other/user
eval "cc project/main.c triple.o $(pkg-config --cflags --libs gangway) -o user"
./user

man --warnings gangway gangway-profile gwfortran >pages.txt 2>warnings.txt
[[ ! -s warnings.txt ]]
for word in ACC_NUM_CORES --trace -Mextend -fno-acc-; do
  grep -q -- "$word" pages.txt
done

# usage: completes LINE PART-THAT-BASH-REPLACES
completes() {
  # shellcheck disable=SC2034
  local COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS COMP_CWORD
  read -ra COMP_WORDS <<<"$1"
  # shellcheck disable=SC2034
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  # shellcheck disable=SC1090
  source "$PREFIX/share/bash-completion/completions/${COMP_WORDS[0]}"
  "_${COMP_WORDS[0]}" "${COMP_WORDS[0]}" "$2"
  echo "${COMPREPLY[*]}"
}
[[ $(completes "gangway pr" pr) == profile ]]
[[ $(completes "gangway check --s" --s) == --sarif ]]
[[ $(completes "gwcc -gpu=man" man) == managed ]]
