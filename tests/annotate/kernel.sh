#!/bin/bash
# Kernel code at a random base, from vmlinux and modules.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need gcc objcopy xz
need_x86_64

# Two files have a static function of the same name.
for n in 1 2; do
  cat >"part$n.c" <<EOF
extern int printk (int);
static int
helper (int x)
{
  return printk (x) + $n; /* HELPER$n */
}
int
entry$n (int x)
{
  return helper (x) * 3; /* ENTRY$n */
}
EOF
done
cat >head.c <<'EOF'
void _text (void) { }
int printk (int x) { return x; }
EOF
cat >driver.c <<'EOF'
extern int printk (int);
int
poll_device (int x)
{
  return printk (x) + 1; /* POLL */
}
__attribute__ ((section (".text.unlikely"))) int
reset_device (int x)
{
  return poll_device (x) + 2; /* RESET */
}
EOF

# kernel_of FILE FLAG...: this one is not linked at the usual address.
kernel_of() {
  gcc -g -fno-pic -mcmodel=kernel -nostdlib -static -no-pie -Wl,--build-id -Wl,-e_text \
    -Wl,-Ttext=0xffffffff80200000 head.c part1.c part2.c -o "$@"
}
mkdir -p tree/drivers other sys/kernel sys/module/my_driver/notes
kernel_of tree/vmlinux
kernel_of other/vmlinux -O1
gcc -g -fno-pic -mcmodel=kernel -nostdlib -r -Wl,--build-id driver.c -o tree/drivers/my-driver.ko
module=tree/drivers/my-driver.ko
objcopy --dump-section .note.gnu.build-id=sys/kernel/notes tree/vmlinux scrap
objcopy --dump-section .note.gnu.build-id=sys/module/my_driver/notes/.note.gnu.build-id $module scrap

RANDOM=7
slide=$(((RANDOM % 400 + 1) << 21))
base=$((0xffffffffc0000000 + (RANDOM << 12)))
running() { printf '%x\n' $((0x$1 + slide)); }
nm -n tree/vmlinux | while read -r value type name; do
  echo "$(running "$value") $type $name"
done >kallsyms
# The kernel orders the sections of a module as it likes.
printf '%x t reset_device\t[my_driver]\n%x t poll_device\t[my_driver]\n' \
  $base $((base + 0x400)) >>kallsyms

# call_in FILE FUNCTION NTH: the address after the call in that function.
call_in() {
  objdump -d "$1" | awk -v name="<$2>:" -v nth="$3" '$2 == name { on = ++seen == nth }
    on && called { sub(/:/, ""); print $1; on = 0 } on && /\tcall/ { called = 1 }'
}
helper2=$(call_in tree/vmlinux helper 2)
cat >script <<EOF
symbols kallsyms sys
kernel 10 $(running "$(call_in tree/vmlinux helper 1)")
kernel 40 $(running "$helper2") $(running "$(call_in tree/vmlinux entry2 1)")
kernel 5 $(running "$(call_in tree/vmlinux entry2 1)")
kernel 30 $(printf %x $((base + 0x400 + 0x$(call_in $module poll_device 1))))
kernel 15 $(printf %x $((base + 0x$(call_in $module reset_device 1))))
EOF

has_all_lines() {
  has out '^     10 \| +5 .*HELPER1'
  has out '^     40 \| +5 .*HELPER2'
  has out '^      5 \| +10 .*ENTRY2'
  has out '^     30 \| +5 .*POLL'
  has out '^     15 \| +10 .*RESET'
  lacks err warning
}
has_all_calls() {
  has out "^     40 \| $helper2: +addl +\\\$2, %eax"
  has out 'callq +0xffffffff802[0-9a-f]+ <helper>'
  section poll_device | has - 'callq +0x[0-9a-f]+ <printk>'
  section reset_device | has - 'callq +0x[0-9a-f]+ <poll_device>'
  lacks err warning
}

play -k tree -m raw -o saved
has_all_lines
has out 'ENTRY2 \*/  \[in calls: 40\]'
play -k tree -a -m raw
has_all_calls
lacks out "$(running "$helper2")"
play -k tree/vmlinux -m raw
has out '^     40 \| +5 .*HELPER2'

profile -k tree -m raw -i saved
has_all_lines
play --pprof=saved.pb
profile -k tree -m raw -i saved.pb
has out '^     40 \| +5 .*HELPER2'

# As distributions have it: a packed module, with its DWARF elsewhere.
mkdir -p debug/boot debug/lib/modules/1.0/kernel packed
cp tree/vmlinux debug/boot/vmlinux-1.0
cp other/vmlinux debug/boot/vmlinux-0.9
objcopy --only-keep-debug --compress-debug-sections $module debug/lib/modules/1.0/kernel/my-driver.ko.debug
objcopy --strip-debug $module packed/my-driver.ko
xz packed/my-driver.ko
play --debuginfo-path=debug --annotate -m raw
has out '^     40 \| +5 .*HELPER2'
play --debuginfo-path=debug -k packed -m raw
has_all_lines
play --debuginfo-path=debug -k packed -a -m raw
has_all_calls

id=$(build_id tree/vmlinux)
mkdir -p "by-id/.build-id/${id:0:2}"
cp tree/vmlinux "by-id/.build-id/${id:0:2}/${id:2}.debug"
play --debuginfo-path=by-id --annotate -m raw
has out '^     40 \| +5 .*HELPER2'

# Another build is never used, and the samples are still all there.
mkfifo other/my_driver.ko
play -k other -m raw
has err "no code for \[kernel.kallsyms\]: 'other/vmlinux' is not of the build $id"
has err 'no code for \[my_driver\]: no file has the build-id .* -k$'
lacks out 'HELPER|POLL'
equal "samples without code" "$(figure 'no code' <out)" 100
gzip <tree/vmlinux >vmlinuz
play -k vmlinuz -m raw
has err "'vmlinuz' is not an ELF file; give -k the vmlinux"
chmod 0 tree/vmlinux
unprivileged=()
if [ -r tree/vmlinux ]; then unprivileged=(setpriv '--bounding-set=-dac_override,-dac_read_search'); fi
status_is 0 "${unprivileged[@]}" "$scripted" -k tree -m raw <script
has err "no permission to read 'tree/vmlinux'"
chmod 644 tree/vmlinux
mv sys unmounted
play -k tree -m raw
has err 'no code for \[my_driver\]: /sys gave no build-id.* mounted'
mv unmounted sys
play -k tree -m raw
has_all_lines
status_is 1 "$scripted" -k missing <script
has err "cannot use 'missing' for --kernel-dir"

# aarch64 has relocations of its own.
part aarch64 need aarch64-linux-gnu-gcc || exit 0
aarch64-linux-gnu-gcc -g -nostdlib -r -Wl,--build-id driver.c -o $module
aarch64-linux-gnu-objcopy --dump-section \
  .note.gnu.build-id=sys/module/my_driver/notes/.note.gnu.build-id $module scrap
printf 'symbols kallsyms sys\nkernel 3 %x\nkernel 2 %x\n' $((base + 0x410)) $((base + 0x10)) >script
play -k tree -m raw --mixed
has out 'POLL \*/  \[line: 3\]'
has out 'RESET \*/  \[line: 2\]'
has out 'bl +#0x[0-9a-f]+ <printk>'
has out 'bl +#0x[0-9a-f]+ <poll_device>'
