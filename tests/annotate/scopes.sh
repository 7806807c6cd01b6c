#!/bin/bash
# Inlined functions without linkage names get the scopes that declare them.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need g++ objdump

# members PREFIX DEPTH KEYWORD: print random scopes and functions, and list these
# in "wanted".  Only a namespace can hold a namespace.
members() {
  local left=$((2 + RANDOM % 4)) name keyword
  while ((left-- > 0)); do
    name=n$((++serial))
    if (($2 == 0 || (left != 1 && RANDOM % 3 == 0))); then
      echo "__attribute__ ((always_inline)) static inline void $name () { sink = $serial; }"
      echo "$1$name" >>wanted
    else
      keyword=struct
      if ((RANDOM % 2)); then keyword=$3; fi
      echo "$keyword $name {"
      members "$1$name::" $(($2 - 1)) "$keyword"
      echo '};'
    fi
  done
}

for seed in 1 2 3 4 5; do
  RANDOM=$seed serial=0
  rm -f wanted
  {
    echo 'volatile int sink; namespace {'
    members '' 4 namespace
    echo '} int main () {'
    sed 's/$/ ();/' wanted
    echo '}'
  } >scopes.cc
  g++ -O1 -g scopes.cc -o scopes
  {
    echo 'file scopes'
    objdump -d --disassemble=main scopes | awk '/^ +[0-9a-f]+:\t.*\t/ { sub(/:/, ""); print "user 1", $1 }'
  } >script
  play --annotate -l 0
  sed -n 's/^Inlined function: (anonymous namespace)::\(.*\)() .*/\1/p' out | sort >found
  sort wanted | diff - found || fail "wrong scopes with the seed $seed"
  has found '::'
done
