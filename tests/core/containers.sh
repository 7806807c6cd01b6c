#!/bin/bash
# Debug files are found under a process's own root, and only there.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need objcopy dwz g++ jq
need_root

common=(-static -include cstdio -fno-eliminate-unused-debug-types)
cat >prog.cc <<'EOF'
#include "burn.h"
static inline __attribute__ ((always_inline)) void inlined () { burn (0.2); }
static OWN_FRAME void hidden () { inlined (); }
int main () { hidden (); }
EOF
g++ -O1 -g -I"$programs" "${common[@]}" prog.cc -o prog
cp prog twin
dwz -m shared.dwz -M ../.dwz/shared prog twin
id=$(build_id prog)
by_id=usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug
objcopy --only-keep-debug prog prog.debug
objcopy --strip-all --add-gnu-debuglink=prog.debug prog

# The links are absolute, and the shared file is named from where the real one is.
mkdir -p "image/${by_id%/*}" image/opt/{real,.dwz} image/bin root
cp prog image/bin/
cp prog.debug image/opt/real/
cp shared.dwz image/opt/.dwz/shared
ln -s /opt/real/prog.debug "image/$by_id"

# Nothing is left of the container by the time that outputs are written.
contained() {
  profile --inlines --folded=folded "$@" unshare --mount sh -c \
    'mount -t tmpfs none root && cp -a image/. root && unshare --root=root /bin/prog; rm -rf root/*'
}
named() { between "$1" "$(share folded '^prog;.*;main;hidden;inlined')" 80 100; }

contained -o results
named "by build-id"
equal "its path" "$(jq -r .debugfile "$(stem results bin/prog).json")" "/$by_id"

# Links that would lead to the file from our root lead nowhere from that one.
ln -sf "$work/prog.debug" "image/$by_id"
ln -s "../../../../../../../..$work/prog.debug" image/bin/prog.debug
mkdir image/bin/.debug
mkfifo image/bin/.debug/prog.debug
contained
lacks folded hidden

mkdir image/usr/lib/debug/bin
mv image/opt/real/prog.debug image/usr/lib/debug/bin/
mv image/opt/.dwz image/usr/lib/debug/
contained
named "by .gnu_debuglink"

# A .dwo file is looked for there too, while the container's files last.
mkdir -p split/bin
g++ -O1 -g -gsplit-dwarf -I"$programs" -static -c prog.cc -o split/bin/prog.o
g++ -static split/bin/prog.o -o split/bin/prog
profile --inlines --folded=folded unshare --mount sh -c \
  'mount -t tmpfs none root && mv split/bin root && unshare --root=root /bin/prog'
named "with split DWARF"

# One at the recorded path under our root serves only a process that shares our files.
mkdir -p objects bare/bin
g++ -O1 -g -gsplit-dwarf -I"$programs" -c prog.cc -o "$work/objects/prog.o"
g++ -static objects/prog.o -o bare/bin/prog
profile --inlines --folded=folded unshare --mount --root=bare /bin/prog
has err 'its split DWARF, .* is missing'
lacks folded inlined
profile --inlines --folded=folded --debuginfo-path=objects unshare --mount --root=bare /bin/prog
named "with split DWARF in a debug folder"
profile --inlines --folded=folded unshare --mount bare/bin/prog
named "in another mount namespace"

# A root in which nothing is wanted is let go with its last process.  The program
# itself is held from outside.
objcopy --strip-debug bare/bin/prog
status_is 0 unshare --mount "$stackprof" --inlines --folded=folded sh -c \
  'bare/bin/prog && mount -t tmpfs none root && cp -a bare/. root && chroot root /bin/prog &&
   sleep 0.5 && umount root'

# More containers than descriptors.
echo 'int main (void) { for (volatile int i = 0; i < 3000000; i++); }' | gcc -static -x c - -o image/bin/brief
(
  ulimit -n 64
  profile --inlines --folded=folded sh -c \
    'seq 70 | xargs -n 1 unshare --mount --root=image /bin/brief; unshare --mount --root=image /bin/prog'
)
has folded '^prog;.*;main;hidden;inlined'
