#!/bin/bash
# How many stacks of real programs are whole, beside perf; and whether they are true.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# A program that is not installed is left out.  WORKLOADS chooses some.

ROUNDS=1
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
need perf g++ ffmpeg
make -s -C "$build_dir" tests/tools/hidden >/dev/null
input=/dev/null

is_wanted() {
  [[ -z ${WORKLOADS:-} || " $WORKLOADS " == *" $1 "* ]] || return
  command -v "$2" >/dev/null || echo "$1: no $2"
  command -v "$2" >/dev/null
}

# Print the file and the offset of the three outermost frames of each whole stack in the log err.
list_roots() {
  local path vaddr
  awk '/^sample / { depth = $NF == "whole" ? $(NF - 2) : -1 }
    /^\* frame / && depth > 0 && $3 + 3 >= depth { print $7, substr($4, 8) }' err | sort -u |
    while read -r path vaddr; do
      [ -e "$path" ] || continue
      readelf -lW "$path" | awk '$1 == "LOAD" && / [R ][W ]E / { print $2, $3; exit }' |
        { read -r offset start && printf '%x (%s)\n' $((0x$vaddr - start + offset - 1)) "$path" $((0x$vaddr - start + offset)) "$path"; }
    done
}

# Print the percentage of perf's stacks, by the --call-graph $1, that have one of those.
# This needs no names, which stripped programs lack.
by_perf() {
  status_is 0 perf record -N -m 16M -e cpu-clock:u -F 997 -o perf.data --call-graph "$1" -- "${@:2}" <"$input"
  status_is 0 perf script --no-inline -F comm,ip,dso -i perf.data
  awk 'NR == FNR { root[$1 $2]; next } !NF { all++; n += found; found = 0 } ($1 $2) in root { found = 1 }
    END { print all ? 100 * n / all : 0 }' roots out
}

# whole NAME COMMAND...: perf gets as much stack and buffer as we do, and is tried both ways.
# It does not mark the frames that it skips, so its figures are to be held against "with gaps".
whole() {
  is_wanted "$1" "$2" || return 0
  profile -vvv --folded=folded -- "${@:2}" <"$input"
  list_roots >roots
  profile --folded=folded -- "${@:2}" <"$input"
  printf '%-12s %8s %11.1f%% %9.1f%% %7.1f%% %7.1f%%\n' "$1" "$(samples_in folded ^)" \
    "$(calc "100 - $(share folded '\[(truncated|unwind failed)\]')")" \
    "$(calc "100 - $(share folded '^[^;]*;\[(truncated|unwind failed)\]')")" \
    "$(by_perf dwarf,65528 "${@:2}")" "$(by_perf fp "${@:2}")"
}

# hidden NAME COMMAND...
hidden() {
  is_wanted "hidden-$1" "$2" || return 0
  status_is 0 "$build_dir/tests/tools/hidden" "${@:2}"
  tail -n 4 out | awk '{ printf "%s ", $2 } END { print "" }' >>hidden
  tail -n 1 hidden | awk -v name="$1" '{ printf "%-12s %8d %8d %10d %14d\n", name, $1, $2, $3, $4 }'
}

make_site() {
  mkdir -p site/{content,layouts/_default,assets}
  echo 'title = "site"' >site/config.toml
  for page in $(seq 300); do cp "$tests_dir/../doc/guide.md" "site/content/$page.md"; done
  # shellcheck disable=SC2016 # They are Sass's variables.
  echo '@for $i from 1 through 500 { .a#{$i} { width: $i * 3px; color: lighten(#123, $i % 50) } }' >site/assets/s.scss
  echo '{{ (resources.Get "s.scss" | toCSS).RelPermalink }}{{ .Content }}' >site/layouts/_default/single.html
}

use_cc1plus
make_site
printf '.PHONY: all\nall: %s\n%%.o:\n\tgcc -O1 -c %s -o /dev/null\n' "$(seq -s ' ' -f %g.o 60)" "$programs/known.c" >Makefile
ffmpeg -v error -f lavfi -i testsrc2=size=640x360:duration=10 -vf noise=alls=12:allf=t -pix_fmt yuv420p video.y4m
ffmpeg -v error -f lavfi -i anoisesrc=duration=30 -ac 2 sound.mp3
echo 'default(realprecision, 3000000); Pi; isprime(nextprime(10^300)); quit' >pi.gp
for _ in $(seq 100); do cat templates.ii; done >text
lapack=$(dirname "$(realpath "$(gcc -print-file-name=libc.so.6)")")/lapack
sqlite3=(sqlite3 :memory: ".read $programs/work.sql")
# shellcheck disable=SC2016 # It is for the other shell.
script='f() { typeset x=$1; y=${x#1}; }; i=0; while ((i < 500000)); do f $i; a[i%500]=${i}x; ((i++)); done'
openssl=(openssl speed -seconds 1 -bytes 8192 -evp aes-128-gcm sha512 rsa2048 ecdsap256)
ripgrep=(rg -c -e '\w+\s*<\w+>::\w{9}' -e '(?i)\bconst\W+\w+ate\b' text text text text)

printf '%-12s %8s %12s %10s %8s %8s\n' '' samples eu-stackprof 'with gaps' dwarf fp
whole cc1plus "${cc1plus[@]}"
whole python3 /usr/bin/python3 "$programs/hot.py"
whole sqlite3 "${sqlite3[@]}"
MAKEFLAGS='' whole build make -s -j"$(nproc)"
whole hugo hugo --quiet --ignoreCache -s site
whole mksh /usr/lib/"$(uname -m)"-linux-musl/bin/mksh -c "$script"
whole numpy /usr/bin/python3 -c 'import numpy
a = numpy.random.rand(1500, 1500)
for _ in range(20): a @ a'
whole vpxenc vpxenc -q --codec=vp9 --good --cpu-used=4 --limit=120 -o video.webm video.y4m
whole openssl "${openssl[@]}"
whole ripgrep "${ripgrep[@]}"
input=$lapack/dtest.in whole lapack "$lapack/xlintstd"
whole mpg123 mpg123 -q -t --loop 100 sound.mp3
whole gp gp -q -s 100M pi.gp
whole gpg gpg --homedir . --batch -q --pinentry-mode loopback --passphrase secret -z 0 --cipher-algo CAMELLIA256 -o /dev/null --yes -c text
RESTIC_PASSWORD=secret whole restic sh -c 'rm -rf store; restic -q -r store init; restic -q -r store --no-cache backup video.y4m text'
whole x264 x264 --quiet -o video.264 video.y4m

# A frame larger than the kernel's copy, and C without frame pointers under Go.
whole numpy-solve /usr/bin/python3 -c 'import numpy
a = numpy.random.rand(1500, 1500)
for _ in range(10): numpy.linalg.solve(a, a)'
whole gocryptfs gocryptfs -speed

printf '\n%-12s %8s %8s %10s %14s\n' 'CFI hidden' samples whole differing 'false in part'
hidden cc1plus "${cc1plus[@]}"
hidden python3 /usr/bin/python3 "$programs/hot.py"
hidden sqlite3 "${sqlite3[@]}"
hidden openssl "${openssl[@]}"
hidden ripgrep "${ripgrep[@]}"
hidden vpxenc vpxenc -q --codec=vp9 --good --cpu-used=4 --limit=120 -o video.webm video.y4m
if [ -s hidden ]; then
  awk '{ all += $1; whole += $2; differing += $3 }
    END { printf "%d samples: %.1f%% whole, of which %.3f%% differ (goal: under 0.1%%)\n",
      all, 100 * whole / all, 100 * differing / whole }' hidden
fi
