# shellcheck shell=bash
# A hardware event.  The emulated CPU runs at 1 GHz.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  sample rate -e cycles -o rate -- known 0.3
  sample period -e cycles:period=1000000 -o period -- known 0.3
  run both eu-stackprof -e cycles:period=1000000 -e instructions:period=300000 --report=flat -- known 0.3
  sample absent -e cache-misses -- true
}

verify() {
  local files
  for name in rate period; do
    ran $name
    has_known_shares $name
    files=$(stem $name /programs/known)
    within "$name: cycles" "$(jq '."total-events"' "$files.json")" 300000000 10
    gprof -b -p "$files.exe" "$files.out" >flat
    has flat '^Each sample counts as .*cycles'
    near "$name: gprof's first" "$(awk '$NF == "first" { print $1 }' flat)" 50 5
  done

  # The guest does an instruction in four cycles.
  ran both
  has both.out '^ +% +cumulative +self +total +cycles +instructions$'
  within "cycles beside instructions" "$(awk '$1 ~ /^[0-9.]+$/ { sum += $5 } END { print sum }' both.out)" 300000000 10
  within "instructions beside cycles" "$(awk '$1 ~ /^[0-9.]+$/ { sum += $6 } END { print sum }' both.out)" 75000000 10

  ran absent 125
  has err "this machine cannot count '.*(cache-misses|CACHE.MISSES)"
}
