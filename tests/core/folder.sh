#!/bin/bash
# Runs share a folder without harm, and --force replaces them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
compile known known.c
id=$(build_id known)
ours() { (cd "$1" && echo "gmon.$id".*) | sed "s/gmon.$id.//g"; }

profile -o a/b/c ./known 0.2
cp -a a/b/c first
profile -o a/b/c ./known 0.4
equal files "$(ours a/b/c)" "1.json 1.out exe json out"
for file in first/*; do cmp "$file" "a/b/c/${file#first/}"; done
seconds_are a/b/c known first 0.3

lacks err 'another rate'

# gprof would take all the files to have the rate of the first.
profile -F 2000 -o a/b/c ./known 0.1
has err "warning: 'a/b/c' has earlier files of another rate or event"

echo other >a/b/c/gmon.0123.1.out
profile -f -o a/b/c ./known 0.8
equal files "$(ours a/b/c)" "exe json out"
seconds_are a/b/c known first 0.4
has a/b/c/gmon.0123.1.out other

# Half of an earlier pair is not overwritten either.
rm "first/gmon.$id.json"
profile -o first ./known 0.1
equal files "$(ours first)" "1.json 1.out exe out"

pids=()
begin_measuring
for _ in 1 2 3 4 5 6 7 8; do
  "$stackprof" -q -o shared ./known 0.2 &
  pids+=($!)
done
for pid in "${pids[@]}"; do wait "$pid"; done
end_measuring
equal "files of eight" "$(ours shared | wc -w)" 17
seconds_are shared known first 0.8
equal "hidden files" "$(find shared -name '.*' | wc -l)" 0

# Planted links are never written through.
echo precious >victim
for force in '' --force; do
  rm -rf planted
  mkdir planted
  for name in out json exe 1.out; do ln -s ../victim "planted/gmon.$id.$name"; done
  ln -s ../absent "planted/gmon.$id.2.json"
  ln -s ../victim planted/folded
  profile -o planted --folded=planted/folded $force ./known 0.1
  equal victim "$(cat victim)" precious
  if [ -e absent ] || [ -L planted/folded ]; then fail "a link was followed"; fi
  cmp known "planted/gmon.$id.exe"
done

profile --folded >(cat >piped) ./known 0.1
wait_for piped ';main;first [0-9]+$'

# A folder that the command removes is made again, but a link is not taken for it.
mkdir -p made/below
profile -o made/below --folded=made/folded sh -c './known 0.2; rm -r made'
seconds_are made/below known first 0.1
has made/folded ';main;first '
mkdir elsewhere
status_is 125 "$stackprof" -o made sh -c './known 0.1; rm -r made; ln -s elsewhere made'
empty "files behind the link" "$(ls -A elsewhere)"
