#!/bin/bash
# Damaged files and strange names neither stop us nor reach the terminal.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need jq iconv
compile known known.c
compile tasks tasks.c -pthread

# Each of these is garbled in turn, by a seeded generator; none is needed to run.
section() {
  readelf -SW known | sed 's/^.*\] //' | awk -v name="$1" '$1 == name { print "0x" $4, "0x" $5 }'
}
RANDOM=1
headers=$(readelf -h known | awk '/Start of section headers/ { print $5 }')
for part in .eh_frame .eh_frame_hdr .symtab .strtab .shstrtab .note.gnu.build-id \
  .debug_info .debug_line headers; do
  read -r offset size < <(if [ $part = headers ]; then echo "$headers 2000"; else section $part; fi)
  for _ in 1 2 3; do
    rm -f garbled
    cp known garbled
    for _ in $(seq 12); do
      printf -v byte '\\x%02x' $((RANDOM % 256))
      position=$((offset + RANDOM % size))
      printf '%b' "$byte" | dd of=garbled bs=1 seek=$position conv=notrunc status=none
    done
    profile -F 4000 -o results --folded=folded --inlines --mixed ./garbled 0.02
    equal "samples with a bad $part" "$(awk '{ n += $NF } END { print n }' folded)" "$(received)"
  done
done

# CFI that loops, or leads nowhere, ends the stack at the function itself.
if part 'bad CFI' need_x86_64; then
  compile bad_cfi bad_cfi.c
  for unwinder in cached libdwfl; do
    profile --unwinder=$unwinder --folded=folded ./bad_cfi
    equal "functions with bad CFI" "$(grep -cE '^bad_cfi;\[unwind failed\];spin_[a-z_]+ ' folded)" 12
    equal "their stacks" "$(grep -c ';spin_' folded)" 12
  done
fi

# A huge sparse file is not read.
cp known sparse
truncate -s 500G sparse
profile --folded=folded ./sparse 0.1
has folded ';main;first '

# A library is cut short as we read it.
compile host plugin.c -ldl
compile a.so plugin.c -shared -fPIC -DPLUGIN=plugin_a
compile b.so plugin.c -shared -fPIC -DPLUGIN=plugin_b
profile -o cut --folded=folded sh -c './host 0.8; truncate -s 100 a.so b.so'
seconds_are cut b.so plugin_b 0.6

name=$'\e[31m;a b\n\xff\xc2\x9b 1'
mkdir "$name"
objcopy --redefine-sym "work=$name" tasks "$name/$name"
profile -vvv -o strange --folded=folded "./$name/$name" named 1 0.1 "$name"
for file in err folded strange/*.json; do
  iconv -f UTF-8 -t UTF-8 "$file" >/dev/null
  lacks "$file" $'[\x01-\x09\x0b-\x1f\x7f\x9b]'
done
jq -e .mainfile strange/*.json >/dev/null
escaped='\\x1b\[31m:a b\\x0a\\xff\\xc2\\x9b_1'
has folded "^$escaped;_start;.*;$escaped [0-9]+\$"
equal "broken lines" "$(grep -cvE '^[^;]+(;[^;]+)+ [0-9]+$' folded || true)" 0

# Nor do format characters, which are invisible or reorder a line, in any locale.
marks=($'\xc2\xad' $'\xd8\x9c' $'\xe2\x80\x8b' $'\xe2\x80\xa8' $'\xef\xbb\xbf' $'\xf3\xa0\x80\x81')
name=hot$(printf %s "${marks[@]}")
mkdir "$name"
sed "/^[a-z ].*;\$/s|\$| // $name|" "$programs/known.c" >"$name/$name.c"
gcc -O2 -g -I "$programs" "$name/$name.c" -o plain
objcopy --redefine-sym "first=$name" plain "$name/$name"
for locale in C C.UTF-8; do
  rm -rf shown
  mkdir shown
  LC_ALL=$locale profile -vvv --threads --report --mixed -o shown --gprof-symbols \
    --folded=shown/folded --flamegraph=shown/page --gprofng=shown/run.er \
    --symbol-order=shown/order --llvm-profile=shown/llvm "./$name/$name" 0.1
  for file in out err shown/{folded,page}; do has "$file" 'hot\\(u005c)?xc2\\(u005c)?xad'; done
  for file in out err shown/{folded,page,order,llvm,*.json,*.syms,run.er/*.xml}; do
    lacks "$file" "$(IFS='|' && echo "${marks[*]}")"
  done
done

# Stack memory reaches no file.
CANARY=0badc0ffee profile -o stack --folded=stack/folded ./known 0.1
has stack/folded ';main;first '
for file in stack/*; do lacks "$file" 0badc0ffee; done
