/* Spends a known CPU time in work (), in the manner that its first argument names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: tasks MANNER COUNT SECONDS [FIFO]

   SECONDS is the total over all COUNT tasks.  With FIFO, tasks that exist from the
   start wait for it to be closed.  */

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

static long count;
static double seconds;
static char **arguments;
static int gate = -1;
static volatile int is_open;

OWN_FRAME void
work (double amount)
{
  burn (amount);
}

static void
wait_for_gate (void)
{
  char byte;
  while (gate >= 0 && read (gate, &byte, 1) > 0)
    continue;
  is_open = 1;
}

static void *
worker (void *unused)
{
  prctl (PR_SET_NAME, "worker");
  wait_for_gate ();
  work (seconds / (double) count);
  return unused;
}

static void
spawn (void *(*function) (void *) )
{
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 1 << 18);
  pthread_attr_setdetachstate (&attributes, PTHREAD_CREATE_DETACHED);
  if (pthread_create (&thread, &attributes, function, NULL) != 0)
    exit (3);
}

/* The process lives on without its main thread.  */
static void
threads (void)
{
  for (long i = 0; i < count; i++)
    spawn (worker);
  puts ("ready");
  fflush (stdout);
  pthread_exit (NULL);
}

static pthread_barrier_t barrier;

static void *
work_together (void *unused)
{
  pthread_barrier_wait (&barrier);
  return worker (unused);
}

/* After a while alone, all threads are born and set off at once.  */
static void
burst (void)
{
  work (0.35);
  pthread_barrier_init (&barrier, NULL, (unsigned) count);
  for (long i = 0; i < count; i++)
    spawn (work_together);
  pthread_exit (NULL);
}

/* Threads go on being born while a profiler attaches.  */
static void
births (void)
{
  for (long i = 0; i < count; i++)
    {
      spawn (worker);
      if (i == count / 4)
	{
	  puts ("ready");
	  fflush (stdout);
	}
      usleep (300);
    }
  puts ("born");
  fflush (stdout);
  pthread_exit (NULL);
}

static void
forks (void)
{
  wait_for_gate ();
  for (long i = 0; i < count; i++)
    if (fork () == 0)
      {
	work (seconds / (double) count);
	_exit (0);
      }
  while (wait (NULL) > 0)
    continue;
}

/* It prints the parent's schedstat: nanoseconds on a CPU, and waiting for one.  */
static void
vforks (void)
{
  /* What is forbidden in general is the very thing to test.  */
  // NOLINTBEGIN(clang-analyzer-*)
  for (long i = 0; i < count; i++)
    if (vfork () == 0)
      {
	work (seconds / (double) count);
	_exit (0);
      }
  // NOLINTEND(clang-analyzer-*)
  char text[100];
  ssize_t size
      = read (open ("/proc/self/schedstat", O_RDONLY), text, sizeof text);
  if (size > 0)
    fwrite (text, 1, (size_t) size, stdout);
}

/* The parent works, a little at a time, between children that do nothing.  Each
   turn overshoots, so it prints how long it really worked.  */
static void
parent (void)
{
  double total = 0;
  for (long i = 0; i < count; i++)
    {
      if (fork () == 0)
	_exit (0);
      wait (NULL);
      double start = cpu_seconds ();
      work (seconds / (double) count);
      total += cpu_seconds () - start;
    }
  printf ("%f\n", total);
}

static sem_t asked, answered;
static double served;

static void *
serve (void *unused)
{
  while (sem_wait (&asked) == 0)
    {
      double start = cpu_seconds ();
      work (seconds / (double) count);
      served += cpu_seconds () - start;
      sem_post (&answered);
    }
  return unused;
}

static void *
ask (void *unused)
{
  sem_post (&asked);
  sem_wait (&answered);
  return unused;
}

/* The same in a thread that works for siblings, which come and go.  */
static void
sibling (void)
{
  sem_init (&asked, 0, 0);
  sem_init (&answered, 0, 0);
  spawn (serve);
  for (long i = 0; i < count; i++)
    {
      pthread_t thread;
      if (pthread_create (&thread, NULL, ask, NULL) != 0)
	exit (3);
      pthread_join (thread, NULL);
    }
  printf ("%f\n", served);
}

/* Run /bin/true COUNT times.  */
static void
trues (void)
{
  for (long i = 0; i < count; i++)
    {
      if (fork () == 0)
	execl ("/bin/true", "true", NULL);
      wait (NULL);
    }
}

/* A thread that is not the main one works, and then runs the rest of the
   arguments in the process's place.  */
static void *
replace (void *unused)
{
  work (seconds);
  execv (arguments[4], arguments + 4);
  return unused;
}

static void
exec_from_thread (void)
{
  spawn (replace);
  pause ();
}

/* Run the rest of the arguments from a file in memory.  */
static void
memfd (void)
{
  int fd = (int) syscall (SYS_memfd_create, "hidden", 0);
  int file = open (arguments[4], O_RDONLY);
  while (sendfile (fd, file, NULL, 1 << 20) > 0)
    continue;
  fexecve (fd, arguments + 4, (char *[]){ NULL });
}

/* Map this program's code COUNT times.  */
static void
mappings (void)
{
  int fd = open ("/proc/self/exe", O_RDONLY);
  for (long i = 0; i < count; i++)
    if (mmap (NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0)
	== MAP_FAILED)
      exit (3);
  work (seconds);
}

/* Take the name that follows.  */
static void
named (void)
{
  prctl (PR_SET_NAME, arguments[4]);
  work (seconds);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
    int has_gate;
  } manners[] = {
    { "threads", threads, 1 },	     { "births", births, 1 },
    { "forks", forks, 1 },	     { "vforks", vforks, 0 },
    { "parent", parent, 0 },	     { "trues", trues, 0 },
    { "exec", exec_from_thread, 0 }, { "memfd", memfd, 0 },
    { "mappings", mappings, 0 },     { "named", named, 0 },
    { "sibling", sibling, 0 },	     { "burst", burst, 0 },
  };
  for (size_t i = 0; argc > 3 && i < sizeof manners / sizeof *manners; i++)
    if (strcmp (argv[1], manners[i].name) == 0)
      {
	arguments = argv;
	count = strtol (argv[2], NULL, 10);
	seconds = strtod (argv[3], NULL);
	if (argc > 4 && manners[i].has_gate)
	  gate = open (argv[4], O_RDONLY);
	manners[i].run ();
	return 0;
      }
  return 2;
}
