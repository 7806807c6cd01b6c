/* Works in early, and once there is a file called evening in late, while a thread sleeps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It also writes what would wreck a screen, and ends by itself after two minutes.  */

#define _GNU_SOURCE 1

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "burn.h"

static void *
sleep_on (void *ends)
{
  char byte;
  pthread_setname_np (pthread_self (), "sleeper");
  return read (*(int *) ends, &byte, 1) == 1 ? ends : NULL;
}

OWN_FRAME void
early (void)
{
  burn (0.05);
}

OWN_FRAME void
morning (void)
{
  while (access ("evening", F_OK) != 0)
    early ();
}

OWN_FRAME void
late (void)
{
  burn (120);
}

int
main (void)
{
  int ends[2];
  pthread_t thread;
  alarm (120);
  if (pipe (ends) != 0 || pthread_create (&thread, NULL, sleep_on, ends) != 0)
    return 1;
  puts ("\033[2JSHOUT");
  morning ();
  late ();
  return 0;
}
