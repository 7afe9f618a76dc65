#!/usr/bin/env bash
# Runs checks of an installed Gangway as a new user would meet it: in a folder
# with a space in its name, and with a bare environment. Under root they run as
# `nobody`, with this checkout and CUDA hidden.
#
# usage: as-a-user.sh PREFIX [SCRIPT...]    the default is examples.sh
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
prefix=$(realpath "$1")
shift
(($#)) || set -- examples.sh

# Not in TMPDIR, which another user may be unable to enter.
scratch=$(mktemp -d -p /tmp)
trap 'rm -rf "$scratch"' EXIT
home="$scratch/my work"
cp -r "$here" "$home"
cd "$home"

start=(env -i HOME="$home" PATH="$prefix/bin:/usr/bin:/bin" PREFIX="$prefix")
as_nobody=(setpriv --reuid=nobody --regid=nogroup --clear-groups)
if ((EUID == 0)) && "${as_nobody[@]}" true; then
  chown -R nobody "$scratch"
  start=("${as_nobody[@]}" "${start[@]}")
  if unshare --mount mount -t tmpfs none "$here"; then
    # shellcheck disable=SC2016
    start=(unshare --mount bash -ec '
      for folder in "$0" /usr/local/cuda/; do
        [[ ! -d $folder ]] || mount -t tmpfs none "$folder"
      done
      exec "$@"' "$here/../.." "${start[@]}")
  fi
fi

for script in "$@"; do
  "${start[@]}" bash -euo pipefail -x "$script"
done
