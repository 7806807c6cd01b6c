/* Downloading files from the servers in DEBUGINFOD_URLS.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debuginfod.h"

#include <dlfcn.h>
#include <signal.h>

#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"

/* How long a server may send nothing, unless DEBUGINFOD_TIMEOUT says.  */
#define SILENCE_SECONDS 10

/* The client's own timeout for a server that has shown itself to be slow.  */
#define SLOW_SECONDS "3600"

/* As many as the client would make by itself.  */
#define ATTEMPTS 3

/* elfutils' client is loaded only when needed, as libdwfl loads it: linking
   it would make every run start several times more slowly.  */
struct debuginfod_state
{
  void *client;
  bool has_given_up;
  uint64_t patience;
  /* Whether a download has broken off while bytes were coming.  */
  bool is_slow;

  /* The request in progress, and when DEBUGINFOD_MAXTIME is up for all its
     attempts together.  */
  uint64_t deadline;
  const char *name;
  long received;
  uint64_t last_progress;
  bool has_bytes;
  bool was_announced;
};

static void *
find_function (const char *name)
{
  void *library = dlopen ("libdebuginfod.so.1", RTLD_LAZY);
  return library != NULL ? dlsym (library, name) : NULL;
}

static bool
is_interrupted (void)
{
  sigset_t pending;
  return sigpending (&pending) == 0
	 && (sigismember (&pending, SIGINT) == 1
	     || sigismember (&pending, SIGTERM) == 1);
}

/* The client calls this about once a second, and stops unless it gets 0.  */
static int
on_progress (void *client, long received, long total)
{
  void *(*get_user_data) (void *) = find_function ("debuginfod_get_user_data");
  struct debuginfod_state *state = get_user_data (client);
  uint64_t now = clock_ns (CLOCK_MONOTONIC);

  /* Without a TOTAL, RECEIVED counts these calls until a server answers, and then
     bytes.  */
  if (total > 0 ? received != state->received : received - state->received > 1)
    {
      state->last_progress = now;
      state->has_bytes = true;
    }
  state->received = received;

  if (total > 0 && received > 0)
    log_status (_ ("downloading for %s: %ld%%"), state->name,
		(long) (100.0 * (double) received / (double) total));
  else
    log_status (_ ("asking debuginfod about %s"), state->name);
  state->was_announced = true;

  if (!state->has_given_up && now - state->last_progress > state->patience)
    {
      log_warning (
	  _ ("no answer from debuginfod about %s, so going on without it; "
	     "check DEBUGINFOD_URLS, or raise DEBUGINFOD_TIMEOUT"),
	  state->name);
      state->has_given_up = true;
    }
  state->has_given_up |= is_interrupted ();
  return state->has_given_up || now > state->deadline;
}

/* Return the time that the variable NAME gives, or else SECONDS.  As the client
   has it, a limit that is not positive is none, which is UINT64_MAX.  */
static uint64_t
time_limit (const char *name, long seconds)
{
  const char *text = getenv (name);
  if (text != NULL)
    seconds = strtol (text, NULL, 10);
  return seconds > 0 && seconds <= INT_MAX ? (uint64_t) seconds * NS_PER_SECOND
					   : UINT64_MAX;
}

static struct debuginfod_state *
load_client (void)
{
  struct debuginfod_state *state = xcalloc (1, sizeof *state);
  void *(*begin) (void) = find_function ("debuginfod_begin");
  void (*set_progress) (void *, int (*) (void *, long, long))
      = find_function ("debuginfod_set_progressfn");
  void (*set_user_data) (void *, void *)
      = find_function ("debuginfod_set_user_data");

  /* The user data came after all the other functions.  */
  if (set_user_data != NULL && (state->client = begin ()) != NULL)
    {
      set_user_data (state->client, state);
      set_progress (state->client, on_progress);
    }
  else
    {
      log_warning (_ ("DEBUGINFOD_URLS is set, but libdebuginfod.so.1 cannot "
		      "be loaded; install libdebuginfod1 (Fedora: "
		      "elfutils-debuginfod-client)"));
      state->has_given_up = true;
    }

  state->patience = time_limit ("DEBUGINFOD_TIMEOUT", SILENCE_SECONDS);
  return state;
}

bool
debuginfod_is_usable (const struct debuginfod *servers)
{
  const char *urls = servers->is_allowed ? getenv ("DEBUGINFOD_URLS") : NULL;
  return urls != NULL && urls[strspn (urls, " ")] != '\0'
	 && (servers->state == NULL || !servers->state->has_given_up);
}

static int
request (void *client, enum debuginfod_kind kind, const char *build_id,
	 const char *name, char **path)
{
  /* A length of zero says that the id is in hex.  */
  const unsigned char *id = (const unsigned char *) build_id;
  int (*find_source) (void *, const unsigned char *, int, const char *,
		      char **)
      = find_function ("debuginfod_find_source");
  int (*find) (void *, const unsigned char *, int, char **) = find_function (
      kind == DEBUGINFOD_DEBUGINFO ? "debuginfod_find_debuginfo"
				   : "debuginfod_find_executable");
  return kind == DEBUGINFOD_SOURCE ? find_source (client, id, 0, name, path)
				   : find (client, id, 0, path);
}

/* Give the variable NAME the VALUE, or none for NULL, and return a copy of the
   one that it had.  */
static char *
swap_variable (const char *name, const char *value)
{
  const char *old = getenv (name);
  char *saved = old != NULL ? xstrdup (old) : NULL;
  if (value != NULL)
    setenv (name, value, 1);
  else
    unsetenv (name);
  return saved;
}

/* The client drops a download that stays under 100 kB a second for as long as its
   timeout, and starts it anew.  Only the environment can change either.  Newer
   versions do not call us before the first byte, so the timeout is raised only for
   a server that has proved slow.  */
static int
attempt (struct debuginfod_state *state, enum debuginfod_kind kind,
	 const char *build_id, const char *name, char **path)
{
  state->received = 0;
  state->last_progress = clock_ns (CLOCK_MONOTONIC);
  state->has_bytes = false;

  const char *variable
      = state->is_slow ? "DEBUGINFOD_TIMEOUT" : "DEBUGINFOD_RETRY_LIMIT";
  const char *timeout = state->patience == UINT64_MAX ? "0" : SLOW_SECONDS;
  AUTO_FREE char *saved
      = swap_variable (variable, state->is_slow ? timeout : "0");
  int fd = request (state->client, kind, build_id, name, path);
  free (swap_variable (variable, saved));

  /* The client's own timeout may have come before ours.  */
  if (fd < 0 && !state->has_given_up
      && clock_ns (CLOCK_MONOTONIC) - state->last_progress
	     > state->patience / 10 * 9)
    {
      state->patience = 0;
      on_progress (state->client, 0, 0);
    }
  state->is_slow |= fd < 0 && state->has_bytes;
  return fd;
}

char *
debuginfod_fetch (struct debuginfod *servers, enum debuginfod_kind kind,
		  const char *build_id, const char *name)
{
  if (debuginfod_is_usable (servers) && servers->state == NULL)
    servers->state = load_client ();
  if (!debuginfod_is_usable (servers))
    return NULL;

  struct debuginfod_state *state = servers->state;
  state->name = basename (name);
  state->was_announced = false;
  state->deadline = time_limit ("DEBUGINFOD_MAXTIME", 0);
  if (state->deadline != UINT64_MAX)
    state->deadline += clock_ns (CLOCK_MONOTONIC);

  /* A slow server gets one attempt, in which the client does the repeating.  */
  char *path = NULL;
  int fd = -EAGAIN;
  bool is_last = false;
  for (int i = 1; fd < 0 && fd != -ENOENT && !is_last && !state->has_given_up;
       i++)
    {
      is_last = state->is_slow || i == ATTEMPTS;
      fd = attempt (state, kind, build_id, name, &path);
      is_last |= clock_ns (CLOCK_MONOTONIC) > state->deadline;
    }
  file_close (fd);
  log_clear_status ();
  if (fd >= 0 && state->was_announced)
    log_line (LOG_NORMAL, _ ("Downloaded a file for %s from debuginfod"),
	      state->name);
  return fd >= 0 ? path : NULL;
}

void
debuginfod_close (struct debuginfod *servers)
{
  if (servers->state != NULL && servers->state->client != NULL)
    {
      void (*end) (void *) = find_function ("debuginfod_end");
      end (servers->state->client);
    }
  free (servers->state);
}
