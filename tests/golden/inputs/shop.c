/* The program that the saved profiles and the recording are of.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It has recursion, a cycle, inlining, overloads, a library that calls back, code
   without a file, a thread and a child, and uses nothing of the system's.  With an
   argument it removes its files, so that a gmon folder gets copies of them.  */

enum
{
  SYS_OPEN = 2,
  SYS_MMAP = 9,
  SYS_FORK = 57,
  SYS_EXIT = 60,
  SYS_WAIT4 = 61,
  SYS_UNLINK = 87,
  SYS_PRCTL = 157
};

static inline __attribute__ ((always_inline)) long
call (long number, long a, long b, long c, long d, long e)
{
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = 0;
  __asm__ volatile("syscall"
		   : "+a"(number)
		   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
		   : "rcx", "r11", "memory");
  return number;
}

static inline __attribute__ ((always_inline)) void
spin (long rounds)
{
  unsigned x = 1;
  for (long i = 0; i < 400000 * rounds; i++)
    {
      x = x * 1103515245U + 1;
      x ^= x >> 7;
      __asm__ volatile("" : "+r"(x));
    }
}

void price (int kind) __asm__("_ZN4shop5priceEi");
void price_name (const char *name) __asm__("_ZN4shop5priceEPKc");
void pong (int depth);

void
price (int kind)
{
  spin (kind);
}

void
price_name (const char *name)
{
  spin (name[0] - 'a');
}

static void
helper (void)
{
  spin (1);
  price (2);
}

void
ping (int depth)
{
  spin (2);
  helper ();
  if (depth > 0)
    pong (depth - 1);
}

void
pong (int depth)
{
  spin (1);
  if (depth > 0)
    ping (depth - 1);
  price_name ("d");
}

void
descend (int depth)
{
  volatile char room[512];
  room[depth] = 0;
  if (depth > 0)
    descend (depth - 1);
  spin (4 + room[depth]);
}

void
never_called (void)
{
  pong (1);
}

static void
touch (long pages)
{
  char *fresh = (char *) call (SYS_MMAP, 0, 4096 * pages, 3, 0x22, -1);
  for (long i = 0; i < pages; i++)
    fresh[4096 * i] = 1;
}

static void
run_made_code (void)
{
  /* push %rbp; mov %rsp,%rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
  static const char loop[] = "\x55\x48\x89\xe5\xff\xcf\x75\xfc\x5d\xc3";
  char *code = (char *) call (SYS_MMAP, 0, 4096, 7, 0x22, -1);
  for (unsigned i = 0; i < sizeof loop; i++)
    code[i] = loop[i];
  ((void (*) (int)) code) (30000000);
}

static void
porter (void)
{
  call (SYS_PRCTL, 15, (long) "porter; <1>", 0, 0, 0);
  ping (3);
  touch (20);
  call (SYS_EXIT, 0, 0, 0, 0, 0);
}

static void
start_thread (void (*work) (void))
{
  static long stack[4096];
  __asm__ volatile("syscall; test %%eax,%%eax; jnz 1f; call *%%rbx; 1:"
		   :
		   : "a"(56), "D"(0x10f00), "S"(stack + 4000), "b"(work)
		   : "rcx", "r11", "memory");
}

void
serve (const long *arguments)
{
  static const char path[] = "/opt/golden/libparts.so";
  long fd = call (SYS_OPEN, (long) path, 0, 0, 0, 0);
  long base = call (SYS_MMAP, 0, 4096, 5, 2, fd);
  void (*each) (void (*) (void), int)
      = (void (*) (void (*) (void), int)) (base + ((long *) base)[3]);
  start_thread (porter);
  if (call (SYS_FORK, 0, 0, 0, 0, 0) == 0)
    {
      call (SYS_PRCTL, 15, (long) "clerk", 0, 0, 0);
      each (helper, 6);
      price (20);
      call (SYS_EXIT, 0, 0, 0, 0, 0);
    }
  ping (7);
  each (helper, 4);
  descend (9);
  touch (50);
  run_made_code ();
  call (SYS_WAIT4, -1, 0, 0, 0, 0);
  if (arguments[0] > 1)
    {
      call (SYS_UNLINK, (long) path, 0, 0, 0, 0);
      call (SYS_UNLINK, arguments[1], 0, 0, 0, 0);
    }
  call (SYS_EXIT, 0, 0, 0, 0, 0);
}

__asm__(".globl _start; .type _start,@function; _start: .cfi_startproc;"
	".cfi_undefined rip; mov %rsp,%rdi; call serve; hlt; .cfi_endproc;"
	".size _start,.-_start");
