/* Server-like process: all workers exist before the profiler attaches; main only sleeps.
 * Build: gcc -O2 -g -pthread threads.c -o threads
 * Run:   ./threads SECONDS [exitmain] & sleep 0.5; eu-stackprof -p $!
 * Right answer: thread "parser" in parse_request 75% of CPU, thread "logger" in write_log 25%,
 *   main and "idle" 0%. The profiler should stop by itself when the process ends.
 *   With "exitmain" the leader calls pthread_exit(); the answer is the same. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#define SPIN(n, k)                  \
 for (unsigned i = 0; i < (n); i++) \
  {                                 \
   x = x * (k) + 1;                 \
   x ^= x >> 7;                     \
   __asm__ volatile("" : "+r"(x));  \
  }
static pthread_barrier_t bar;
static int secs;
__attribute__ ((noinline)) unsigned
parse_request (unsigned x)
{
  SPIN (3000000, 1103515245u) return x;
}
__attribute__ ((noinline)) unsigned
write_log (unsigned x)
{
  SPIN (1000000, 1103515247u) return x;
}
static void *
parser (void *p)
{
  pthread_setname_np (pthread_self (), "parser");
  for (unsigned x = 1;; pthread_barrier_wait (&bar))
    x = parse_request (x);
  return p;
}
static void *
logger (void *p)
{
  pthread_setname_np (pthread_self (), "logger");
  for (unsigned x = 1;; pthread_barrier_wait (&bar))
    x = write_log (x);
  return p;
}
static void *
idle (void *p)
{
  pthread_setname_np (pthread_self (), "idle");
  sleep (secs);
  exit (0);
  return p;
}
int
main (int argc, char **argv)
{
  pthread_t t;
  secs = argc > 1 ? (int) strtol (argv[1], NULL, 10) : 5;
  pthread_barrier_init (&bar, 0, 2);
  pthread_create (&t, 0, parser, 0);
  pthread_create (&t, 0, logger, 0);
  pthread_create (&t, 0, idle, 0);
  if (argc > 2)
    pthread_exit (0);
  for (;;)
    pause ();
}
