# shellcheck shell=bash
# Set out the stored inputs, and the binaries that they are of.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# The files in inputs/ stand for what users have saved, so they never change.
# Those in inputs/08c8ca2/ are of format 1, with what that commit read in them.

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

golden=$tests_dir/golden
cp -R "$golden"/inputs/. .
chmod -R u+w .
mv 08c8ca2/* .
for name in shop libparts.so; do
  exe=$(stem folder "$name").exe
  id=$(cut -d . -f 2 <<<"$exe")
  mkdir -p "debug/.build-id/${id:0:2}"
  cp "$exe" "$name"
  ln -s "$PWD/$name" "debug/.build-id/${id:0:2}/${id:2}"
done
touch -t 200001010000 ./*.c
