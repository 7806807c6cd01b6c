/* Waits of every kind, each in a function of its own that times itself.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The first argument names a case in the table at the end, and the second is its size.  For
   each timed function it prints a line: the name, the microseconds that it took, and those of
   them that it was on no CPU.  */

#ifndef _GNU_SOURCE
# define _GNU_SOURCE
#endif
#include <alloca.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#define WAIT_US 30000
#define PAGE 4096

struct timer
{
  const char *name;
  double wall;
  double cpu;
};

static struct timer timers[16];
static pthread_mutex_t locks[2]
    = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER };
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static int is_signalled;
static int ends[2];
static char block[4 << 20];

static double
wall_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

static void
require (int is_true)
{
  if (!is_true)
    abort ();
}

static void
add_time (const char *name, double wall, double cpu)
{
  struct timer *timer = timers;
  while (timer->name != NULL && strcmp (timer->name, name) != 0)
    timer++;
  *timer = (struct timer){ name, timer->wall + wall, timer->cpu + cpu };
}

/* Define a function that does STATEMENT and times that.  */
#define TIMED(name, statement)                  \
 static OWN_FRAME void name (int argument)      \
 {                                              \
  double cpu = cpu_seconds ();                  \
  double wall = wall_seconds ();                \
  (void) argument;                              \
  statement;                                    \
  wall = wall_seconds () - wall;                \
  add_time (#name, wall, cpu_seconds () - cpu); \
 }

static void
await_signal (void)
{
  while (!is_signalled)
    pthread_cond_wait (&condition, &locks[1]);
}

/* Its frame has no fixed size.  */
static OWN_FRAME void
read_into_stack (size_t size)
{
  require (read (ends[0], alloca (size), 1) == 1);
  __asm__ volatile("");
}

TIMED (in_sleep, usleep (WAIT_US))
TIMED (in_pipe, read_into_stack ((size_t) argument))
TIMED (in_mutex, pthread_mutex_lock (&locks[0]))
TIMED (in_condition, await_signal ())
TIMED (in_trial, require (fdatasync (argument) == 0))
TIMED (in_fsync, require (fsync (argument) == 0))
TIMED (in_waitpid, require (waitpid (argument, NULL, 0) == argument))
TIMED (in_syscall,
       syscall (SYS_nanosleep, &(struct timespec){ 0, WAIT_US * 1000L }, NULL))
TIMED (in_short_a, usleep ((useconds_t) argument))
TIMED (in_short_b, usleep ((useconds_t) argument))
TIMED (in_spin, burn (argument / 1e3))
TIMED (in_stop, raise (SIGSTOP))
TIMED (in_fault, require (((volatile char *) block)[argument] == 0))

static void *
partner (void *unused)
{
  pthread_setname_np (pthread_self (), "partner");
  pthread_mutex_lock (&locks[0]);
  usleep (WAIT_US);
  require (write (ends[1], "", 1) == 1);
  usleep (WAIT_US);
  pthread_mutex_unlock (&locks[0]);
  usleep (WAIT_US);
  pthread_mutex_lock (&locks[1]);
  is_signalled = 1;
  pthread_cond_signal (&condition);
  pthread_mutex_unlock (&locks[1]);
  return unused;
}

static void
long_waits (int rounds)
{
  require (pipe (ends) == 0);
  for (volatile int round = 0; round < rounds; round++)
    {
      pthread_t thread;
      in_sleep (0);
      in_syscall (0);
      is_signalled = 0;
      require (pthread_create (&thread, NULL, partner, NULL) == 0);
      in_pipe (100 + round);
      in_mutex (0);
      pthread_mutex_unlock (&locks[0]);
      pthread_mutex_lock (&locks[1]);
      in_condition (0);
      pthread_mutex_unlock (&locks[1]);
      pthread_join (thread, NULL);

      pid_t child = fork ();
      if (child == 0)
	_exit (usleep (WAIT_US));
      in_waitpid (child);
    }
}

/* Starting the disk here leaves fsync little to do but wait.  */
static void
dirty (int fd, int blocks)
{
  require (lseek (fd, 0, SEEK_SET) == 0);
  for (int i = 0; i < blocks; i++)
    require (write (fd, block, sizeof block) == sizeof block);
  require (sync_file_range (fd, 0, 0, SYNC_FILE_RANGE_WRITE) == 0);
}

/* An fsync waits several times.  Trials find how much to write for the main waits to take 10 ms
   or more each.  */
static void
syncs (int rounds)
{
  int fd = open ("synced", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  memset (block, 1, sizeof block);
  int blocks = 2;
  for (double waited = 0; waited < 0.06 && blocks < 64;)
    {
      dirty (fd, blocks *= 2);
      timers[0] = (struct timer){ 0 };
      in_trial (fd);
      waited = timers[0].wall - timers[0].cpu;
    }
  for (int round = 0; round < rounds; round++)
    {
      dirty (fd, blocks);
      in_fsync (fd);
    }
  unlink ("synced");
}

static void
spin_for (double seconds)
{
  for (double end = wall_seconds () + seconds; wall_seconds () < end;)
    continue;
}

/* The kernel puts off a sample that falls due during a switch until the thread has run for 10
   microseconds.  These stay for longer, so that it is still theirs.  */
static OWN_FRAME void
around_short_a (int microseconds)
{
  in_short_a (microseconds);
  spin_for (15e-6);
  __asm__ volatile("");
}

static OWN_FRAME void
around_short_b (int microseconds)
{
  in_short_b (microseconds);
  in_short_b (microseconds);
  spin_for (15e-6);
  __asm__ volatile("");
}

/* The two differ in nothing but their number and what comes before, which varies so as to stay
   out of step with the sampling.  Each is timed from outside too, with its own readings of the
   clocks.  */
static void
short_waits (int microseconds)
{
  prctl (PR_SET_TIMERSLACK, 1);
  for (double end = wall_seconds () + 5; wall_seconds () < end;)
    {
      spin_for (2 * drand48 () * microseconds / 1e6);
      double start = wall_seconds ();
      around_short_a (microseconds);
      double middle = wall_seconds ();
      around_short_b (microseconds);
      add_time ("around_short_b", wall_seconds () - middle, 0);
      add_time ("around_short_a", middle - start, 0);
    }
}

static void *
live (void *milliseconds)
{
  double start = wall_seconds ();
  pthread_setname_np (pthread_self (), "mortal");
  for (long i = 0; i < (long) milliseconds / 50; i++)
    {
      burn (0.02);
      for (int j = 0; j < 20000; j++)
	getppid ();
      usleep (20000);
    }
  add_time ("mortal", wall_seconds () - start, cpu_seconds ());
  return NULL;
}

static void
lifetime (int milliseconds)
{
  pthread_t thread;
  require (pthread_create (&thread, NULL, live, (void *) (long) milliseconds)
	   == 0);
  pthread_join (thread, NULL);
}

/* With a rival on its CPU and a policy that never preempts, each sleep ends in the queue.  */
static void
woken (int rounds)
{
  require (sched_setscheduler (0, SCHED_IDLE, &(struct sched_param){ 0 })
	   == 0);
  usleep (WAIT_US);
  usleep (WAIT_US);
  for (int round = 0; round < rounds; round++)
    in_short_a (10000);
  usleep (WAIT_US);
}

static void
stopped (int milliseconds)
{
  pid_t parent = getpid ();
  if (fork () == 0)
    _exit (usleep ((useconds_t) milliseconds * 1000)
	   || kill (parent, SIGCONT));
  in_stop (0);
  wait (NULL);
}

/* Each page comes late, as from a slow disk.  */
static void
faults (int pages)
{
  int first = (int) (-(size_t) block % PAGE);
  struct uffdio_register all
      = { { (size_t) block + (size_t) first, (size_t) pages * PAGE },
	  .mode = UFFDIO_REGISTER_MODE_MISSING };
  int fd = (int) syscall (SYS_userfaultfd, UFFD_USER_MODE_ONLY);
  require (mmap (block + first, all.range.len, PROT_READ,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
	       != MAP_FAILED
	   && ioctl (fd, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API })
		  == 0
	   && ioctl (fd, UFFDIO_REGISTER, &all) == 0);
  if (fork () == 0)
    {
      struct uffd_msg fault;
      for (int i = 0; i < pages && read (fd, &fault, sizeof fault) > 0; i++)
	{
	  usleep (WAIT_US);
	  ioctl (fd, UFFDIO_ZEROPAGE,
		 &(struct uffdio_zeropage){
		     .range = { fault.arg.pagefault.address, PAGE } });
	}
      _exit (0);
    }
  for (int i = 0; i < pages; i++)
    in_fault (first + i * PAGE);
  wait (NULL);
}

static OWN_FRAME void *
take_left_first (void *unused)
{
  pthread_mutex_lock (&locks[0]);
  usleep (WAIT_US);
  pthread_mutex_lock (&locks[1]);
  return unused;
}

static OWN_FRAME void *
take_right_first (void *unused)
{
  pthread_mutex_lock (&locks[1]);
  usleep (WAIT_US);
  pthread_mutex_lock (&locks[0]);
  return unused;
}

static void
say_ready (void)
{
  usleep (3 * WAIT_US);
  require (puts ("ready") >= 0 && fflush (stdout) == 0);
}

static void
deadlock (int is_secret)
{
  pthread_t thread;
  prctl (PR_SET_PTRACER, is_secret ? 0 : PR_SET_PTRACER_ANY);
  require (pthread_create (&thread, NULL, take_left_first, NULL) == 0);
  require (pthread_create (&thread, NULL, take_right_first, NULL) == 0);
  say_ready ();
  pthread_join (thread, NULL);
}

static OWN_FRAME void *
be_idle (void *unused)
{
  pause ();
  return unused;
}

/* The main thread wakes now and then, until its input ends.  */
static void
crowd (int threads)
{
  pthread_attr_t small;
  pthread_t thread;
  char byte;
  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  pthread_attr_init (&small);
  pthread_attr_setstacksize (&small, 256 << 10);
  for (int i = 0; i < threads; i++)
    require (pthread_create (&thread, &small, be_idle, NULL) == 0);
  say_ready ();
  fcntl (0, F_SETFL, O_NONBLOCK);
  while (read (0, &byte, 1) != 0)
    in_short_a (200000);
}

static void
sleeps (int rounds)
{
  for (int round = 0; round < rounds; round++)
    in_sleep (0);
}

static void
secret (int rounds)
{
  prctl (PR_SET_DUMPABLE, 0);
  sleeps (rounds);
}

/* One place makes two system calls.  */
static OWN_FRAME void
dispatch (long number, void *first, void *third)
{
  syscall (number, first, NULL, third, NULL, 0L);
  __asm__ volatile("");
}

/* The kernel's copy of the stack stops in the pages that nothing has touched.  */
static OWN_FRAME void
below_buffer (int microseconds)
{
  char untouched[6 * PAGE];
  __asm__ volatile("" : : "r"(untouched));
  usleep ((useconds_t) microseconds);
  __asm__ volatile("");
}

static OWN_FRAME void
below_array (int size, int microseconds)
{
  char unwritten[size];
  __asm__ volatile("" : : "r"(unwritten));
  if (microseconds != 0)
    usleep ((useconds_t) microseconds);
  __asm__ volatile("");
}

/* Its return address stays behind, where the next call has its array.  */
static OWN_FRAME void
never_waits (int size)
{
  char padding[512];
  __asm__ volatile("" : : "r"(padding));
  below_array (size, 0);
  __asm__ volatile("");
}

static OWN_FRAME void
really_waits (int size)
{
  void (*volatile pointer) (int, int) = below_array;
  pointer (size, WAIT_US);
  __asm__ volatile("");
}

/* The only direct call on the stack is that of an outer frame.  */
static OWN_FRAME void
nested (int size, int levels)
{
  void (*volatile pointer) (int, int) = nested;
  char unwritten[size];
  __asm__ volatile("" : : "r"(unwritten));
  if (levels == 0)
    usleep (WAIT_US);
  else
    pointer (size, levels - 1);
  __asm__ volatile("");
}

static void
traps (int size)
{
  struct timespec time = { 0, WAIT_US * 1000L };
  below_buffer (WAIT_US);
  for (volatile int round = 0; round < 2; round++)
    dispatch (round == 0 ? SYS_nanosleep : SYS_ppoll,
	      round == 0 ? &time : NULL, &time);
  never_waits (size);
  really_waits (size);
  nested (size, 1);
  __asm__ volatile("");
}

static OWN_FRAME void
write_often (int fd, int count)
{
  for (int i = 0; i < count; i++)
    require (write (fd, "", 1) == 1);
}

static OWN_FRAME void
write_seldom (int fd, int count)
{
  for (int i = 0; i < count; i++)
    require (write (fd, "x", 1) == 1);
}

static OWN_FRAME void
touch_pages (int count)
{
  char *pages = mmap (NULL, (size_t) count * PAGE, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require (pages != MAP_FAILED);
  madvise (pages, (size_t) count * PAGE, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < (size_t) count; i++)
    {
      ((volatile char *) pages)[i * PAGE] = 1;
      if (i % 100 == 0)
	usleep (1000);
    }
}

static OWN_FRAME void
compute (void)
{
  burn (0.4);
}

static void
writes (int count)
{
  int fd = open ("/dev/null", O_WRONLY);
  write_often (fd, count);
  write_seldom (fd, 7);
  _exit (0);
}

static long
faults_so_far (void)
{
  struct rusage usage;
  require (getrusage (RUSAGE_THREAD, &usage) == 0);
  return usage.ru_minflt + usage.ru_majflt;
}

/* Computing takes no page faults unless the kernel moves or evicts a page meanwhile,
   which it may at any time.  So print how many it took.  */
static void
mixed (int count)
{
  touch_pages (count);
  cpu_seconds ();
  long before = faults_so_far ();
  compute ();
  dprintf (STDOUT_FILENO, "compute %ld\n", faults_so_far () - before);
  writes (count / 10);
}

int
main (int argc, char **argv)
{
  /* The first call binds the clock, which no timer would include.  */
  (void) cpu_seconds ();

  static const struct
  {
    const char *name;
    void (*run) (int size);
  } cases[] = {
    { "long", long_waits },   { "sync", syncs },    { "short", short_waits },
    { "lifetime", lifetime }, { "spin", in_spin },  { "woken", woken },
    { "stopped", stopped },   { "faults", faults }, { "deadlock", deadlock },
    { "crowd", crowd },	      { "secret", secret }, { "writes", writes },
    { "mixed", mixed },	      { "traps", traps },   { "sleeps", sleeps },
  };
  size_t index = 0;
  require (argc == 3);
  while (strcmp (cases[index].name, argv[1]) != 0)
    require (++index < sizeof cases / sizeof *cases);
  cases[index].run ((int) strtol (argv[2], NULL, 10));
  for (const struct timer *timer = timers; timer->name != NULL; timer++)
    printf ("%s %.0f %.0f\n", timer->name, 1e6 * timer->wall,
	    1e6 * (timer->wall - timer->cpu));
  return 0;
}
