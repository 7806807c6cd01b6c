#!/bin/bash
# Callers beyond the kernel's copy are found where that can be trusted.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_x86_64

# The C library has no frame pointer, so the chain ends in the caller of main.
compile beyond beyond.c -fno-omit-frame-pointer -fno-optimize-sibling-calls
for unwinder in '' --unwinder=libdwfl; do
  profile --bpf=off $unwinder --folded=folded ./beyond
  for stack in '[^;]*;main;via_huge;huge' '[^;]*;main;via_untouched' \
    '[^;]*;main;via_signal_stack;[^;]*;handler' 'recordless;huge' 'huge;misleading'; do
    near "$stack" "$(share folded "^beyond;\\[[a-z ]*\\];$stack;leaf\$")" 20 2.5
  done
done

# The kernel is asked for no more of the chain than -n can use.
profile --bpf=off -n 3 --folded=folded ./beyond
near "with -n 3" "$(share folded '^beyond;\[truncated\];main;via_huge;huge;leaf$')" 20 2.5

profile --bpf=off --no-callchain --folded=folded ./beyond
near "with --no-callchain" "$(share folded '^beyond;\[truncated\];huge;leaf$')" 40 3

# Without frame pointers, an untouched page stops only the first copies.
cat >hole.c <<'END'
#include "burn.h"
static OWN_FRAME void leaf (void) { burn (1); }
static OWN_FRAME void hole (void) { char array[20000]; __asm__ ("" : : "r"(array)); leaf (); __asm__ (""); }
int main (void) { hole (); return 0; }
END
gcc -O2 -I"$programs" -fno-stack-clash-protection hole.c -o hole
profile -F 3000 --folded=folded ./hole
between "past the untouched page" "$(share folded '^hole;_start;.*;main;hole;leaf$')" 80 100

# A new thread is sampled before it has written its stack.  To read that would be of no use,
# and could have us wait for the lock that those who start threads hold.
cat >newborn.c <<'END'
#include <sys/mman.h>
extern void spin_on (char *sp);
__asm__ ("spin_on: .cfi_startproc; xchg %rdi, %rsp; mov $500000000, %ecx; 1: dec %ecx; jnz 1b;"
	 "mov %rdi, %rsp; ret; .cfi_endproc; .type spin_on, @function; .size spin_on, . - spin_on");
int main (void)
{
  unsigned char is_mapped;
  char *page = mmap (0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  spin_on (page + 3968);
  return mincore (page, 4096, &is_mapped) != 0 ? 2 : is_mapped;
}
END
gcc -O2 newborn.c -o newborn
profile --folded=folded ./newborn
between "without a stack" "$(share folded '^newborn;\[unwind failed\];spin_on$')" 90 100

# A page that the program's own handler is to fill is left alone.
cat >handled.c <<'END'
#include <linux/userfaultfd.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <fcntl.h>
#include <ucontext.h>
#include <unistd.h>
#include "burn.h"
static void hole (void) { char array[30000]; __asm__ ("" : : "r"(array)); burn (0.2); }
int main (void)
{
  static ucontext_t home, away;
  char *stack = mmap (0, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset (stack, 0, 9 * 4096);
  memset (stack + 15 * 4096, 0, 4096);
  struct pollfd faults = { syscall (SYS_userfaultfd, O_NONBLOCK), POLLIN };
  if (ioctl (faults.fd, UFFDIO_API, &(struct uffdio_api){ UFFD_API }) != 0
      || ioctl (faults.fd, UFFDIO_REGISTER,
		&(struct uffdio_register){ { (long) stack, 65536 }, UFFDIO_REGISTER_MODE_MISSING }) != 0)
    return 2;
  getcontext (&away);
  away.uc_stack = (stack_t){ stack, 0, 65536 };
  away.uc_link = &home;
  makecontext (&away, hole, 0);
  swapcontext (&home, &away);
  return poll (&faults, 1, 0);
}
END
if part userfaultfd need_root; then
  gcc -O2 -I"$programs" -fno-stack-clash-protection handled.c -o handled
  profile -F 3000 --folded=folded ./handled
  between "cut at that page" "$(share folded '^handled;\[unwind failed\];hole')" 90 100
fi

compile fibers fibers.c
profile --folded=folded ./fibers
for entry in over_zero over_poison over_cleanup; do
  near $entry "$(share folded "^fibers;$entry;leaf\$")" 33.3 3
done
