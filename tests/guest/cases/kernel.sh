# shellcheck shell=bash
# Kernel and module frames have names, and no output tells where they were loaded.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  mkdir -p /tmp/k/{lower,upper,work,merged}
  touch /tmp/k/lower/file
  mount -t overlay -o lowerdir=/tmp/k/lower,upperdir=/tmp/k/upper,workdir=/tmp/k/work overlay /tmp/k/merged
  grep -E ' (_stext|_etext|ovl_permission)\b' /proc/kallsyms >addresses
  sample kernel --kernel -vvv -o gmon --gprof-symbols -- reopen /tmp/k/merged/file
}

verify() {
  ran kernel
  between 'system calls under main' "$(share kernel.folded ';main;.*;el0_svc_.k.;')" 70 100
  between 'in the module' "$(samples_in kernel.folded ';main;.*;ovl_[a-z_]*_.k.')" 10 1000
  between 'whole stacks' "$(whole_stacks)" 98 100
  local files
  files=$(stem gmon '\[overlay\]')
  gprof -b -p "$files.exe" "$files.out" >flat
  has flat ' ovl_[a-z_]*$'
  files=$(stem gmon '\[kernel.kallsyms\]')
  gprof -b -q "$files.exe" "$files.out" >graph
  has graph ' invoke_syscall '

  lacks addresses '^ffff8000080.* _stext'
  equal addresses "$(wc -l <addresses)" 3
  # The top five bytes of each, as text and among the bytes of every file.
  local address top
  for file in kernel.* gmon/*; do
    od -An -v -w65536 -tx1 "$file" >bytes
    while read -r address _; do
      top=${address:0:10}
      lacks "$file" "$top|${top^^}"
      lacks bytes "${top:8:2} ${top:6:2} ${top:4:2} ${top:2:2} ${top:0:2}"
    done <addresses
  done
}
