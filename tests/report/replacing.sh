#!/bin/bash
# --force never costs an input or a baseline its data.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
make_program a.out
id=$(build_id a.out)
listing() { find "$1" -type f -exec md5sum {} + | sort; }

stored "base/gmon.$id" $a 1000
stored "new/gmon.$id" $a 2000
ln -s base link
mkdir links
ln -s "../base/gmon.$id.out" links
before=$(listing base)
for baseline in base link "base/gmon.$id.out" links; do
  status_is 1 "$stackprof" -i new --baseline="$baseline" -x a.out -o ./base/ --force
  has err 'would replace the baseline'
done
status_is 125 "$stackprof" --baseline=base -o base --force -- touch started
[ ! -e started ] || fail "the command ran"
equal "the baseline" "$(listing base)" "$before"

# Without it, a sum would stand beside its inputs.
status_is 1 "$stackprof" -i link -o base
has err 'would count twice; replace them with --force'
equal "the inputs" "$(listing base)" "$before"

# A copy by hard links is not touched by what replaces the original.
cp -al base snapshot
profile -i new --baseline=snapshot -o base --force
has out '^ +\+1.000 +1.000 +2.000 '

# An experiment is replaced with all that is in it.
profile -i new --gprofng=test.er --pprof=run.pb
mv run.pb test.er
cp -r new test.er
before=$(listing test.er)
for arguments in '-i test.er/run.pb' '-i test.er/new' '-i base --baseline=test.er/run.pb' '-i base --pprof=test.er/new/other.pb'; do
  # shellcheck disable=SC2086 # They are several words.
  status_is 1 "$stackprof" $arguments --gprofng=test.er/ --force
  has err "would remove 'test.er/.*' with the experiment"
done
equal "the experiment" "$(listing test.er)" "$before"

# Rank 0 comes first and takes the name of rank 7, whose new name cannot be had.
stored "job/gmon.$id" $b 700 '"rank": 7'
stored "job/gmon.$id.2" $a 100 '"rank": 0'
mkdir "job/gmon.$id.1.json"
status_is 1 "$stackprof" -i job -o job --force --per-process
has err 'now holds the sum beside older files'
profile --report=flat -i job
equal "the time of rank 7" "$(flat b 3)" 0.700

# If the sum cannot be written, the folder stays as it was.
rmdir "job/gmon.$id.1.json"
before=$(listing job)
status_is 1 bash -c 'trap "" XFSZ; ulimit -f 0; exec "$@" 2>/dev/null' - "$stackprof" -i job -o job --force
equal "the folder" "$(listing job)" "$before"

# The only lasting copy of a program is not given up for a link to another.
cp --remove-destination a.out "new/gmon.$id.exe"
profile -i new -o new --force -x a.out
[ ! -L "new/gmon.$id.exe" ] || fail "the copy was replaced"
equal "the files" "$(echo new/*)" "new/gmon.$id.exe new/gmon.$id.json new/gmon.$id.out"

# Files are written first, though they are named last: here nobody reads a FIFO
# that is full.
mkfifo fifo
exec 3<>fifo
dd if=/dev/zero of=fifo bs=4096 oflag=nonblock 2>/dev/null || true
"$stackprof" -i new --report --pprof=saved.pb -o saved >fifo 3<&- &
wait_for saved.pb .
wait_for "saved/gmon.$id.json" buildid
kill -0 $! || fail "the report did not wait"
