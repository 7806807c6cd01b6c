/* For --jit: the environment in which runtimes name their code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/prepare.h"

#include <fnmatch.h>
#include <spawn.h>
#include <sys/wait.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

struct addition
{
  enum runtime runtime;
  bool makes_files;
  /* Whether the variable is a list of options.  */
  bool is_list;
  const char *variable;
  const char *text;
  /* Unless NULL, a pattern for such a list or an argument in which the user has chosen.  */
  const char *sign;
};

/* Each is put before the rest of its variable, so that the user's override it.  */
static const struct addition additions[] = {
  /* The map is written at the exit, so no address may be used twice before.  */
  { RUNTIME_JAVA, false, true, "JAVA_TOOL_OPTIONS", "-XX:-MethodFlushing",
    "*MethodFlushing*" },
  { RUNTIME_JAVA, false, true, "JAVA_TOOL_OPTIONS",
    "-XX:+PreserveFramePointer", "*PreserveFramePointer*" },
  { RUNTIME_JAVA, true, true, "JAVA_TOOL_OPTIONS",
    "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
    "*DumpPerfMapAtExit*" },
  /* For when sampling ends before it does.  */
  { RUNTIME_JAVA, false, true, "JAVA_TOOL_OPTIONS", "-XX:+StartAttachListener",
    "*StartAttachListener*" },
  /* Versions before 17 would refuse to write the map.  */
  { RUNTIME_JAVA, false, true, "JAVA_TOOL_OPTIONS",
    "-XX:+IgnoreUnrecognizedVMOptions", "*IgnoreUnrecognizedVMOptions*" },
  { RUNTIME_NODE, false, true, "NODE_OPTIONS",
    "--interpreted-frames-native-stack",
    "*interpreted[-_]frames[-_]native[-_]stack*" },
  /* The end of the jitdump is lost if a signal ends it, but not that of the map.  */
  { RUNTIME_NODE, true, true, "NODE_OPTIONS", "--perf-basic-prof",
    "*perf[-_]basic[-_]prof*" },
  { RUNTIME_NODE, true, true, "NODE_OPTIONS", "--perf-prof",
    "*perf[-_]prof*" },
  { RUNTIME_DOTNET, true, false, "DOTNET_PerfMapEnabled", "1", NULL },
  /* Otherwise its jitdump ends at the first block of stubs, and that alone names precompiled code.  */
  { RUNTIME_DOTNET, false, false, "DOTNET_PerfMapStubGranularity", "2", NULL },
  { RUNTIME_JULIA, true, false, "ENABLE_JITPROFILING", "1", NULL },
  { RUNTIME_RUBY, true, true, "RUBYOPT", "--yjit-perf", "*yjit[-_]perf*" },
  { RUNTIME_ERLANG, true, true, "ERL_AFLAGS", "+JPperf true", "*+JPperf*" },
  { RUNTIME_PYTHON, true, false, "PYTHONPERFSUPPORT", "1",
    "?(-X)perf?(_jit)" },
};

/* Return the Ruby that COMMAND is most likely to run.  The caller frees it.  */
static char *
ruby_of (const char *command)
{
  char line[256] = "";
  if (startswith (basename (command), "ruby"))
    return xstrdup (command);
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, command, 0, NULL);
  if (fd >= 0 && read (fd, line, sizeof line - 1) > 0
      && startswith (line, "#!"))
    {
      char *path = line + 2 + strspn (line + 2, " ");
      path[strcspn (path, " \r\n")] = '\0';
      if (startswith (basename (path), "ruby"))
	return xstrdup (path);
    }
  return xstrdup ("ruby");
}

/* Run ARGUMENTS in silence, and return their status, or -1 if there is no such program.  */
static int
status_of (const char *const *arguments)
{
  posix_spawn_file_actions_t actions;
  pid_t pid;
  int status = -1;
  posix_spawn_file_actions_init (&actions);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    posix_spawn_file_actions_addopen (&actions, fd, "/dev/null", O_RDWR, 0);
  if (posix_spawnp (&pid, arguments[0], &actions, NULL,
		    (char *const *) arguments, environ)
      == 0)
    TEMP_FAILURE_RETRY (waitpid (pid, &status, 0));
  posix_spawn_file_actions_destroy (&actions);
  return status;
}

/* Ruby before 3.3 and Erlang without its JIT refuse to start with their ADDITION.  */
static bool
is_accepted (const struct addition *addition, const char *command)
{
  if (addition->runtime == RUNTIME_ERLANG)
    return status_of ((const char *[]){
	       strcmp (basename (command), "erl") == 0 ? command : "erl",
	       "+JPperf", "true", "+V", NULL })
	   <= 0;
  AUTO_FREE char *ruby
      = addition->runtime == RUNTIME_RUBY ? ruby_of (command) : NULL;
  return ruby == NULL
	 || status_of (
		(const char *[]){ ruby, addition->text, "--version", NULL })
		== 0;
}

/* Node writes its log to standard output if it cannot make a file here.  */
static bool
can_make_file (void)
{
  char name[] = ".eu-stackprof.XXXXXX";
  AUTO_CLOSE int fd = mkostemp (name, O_CLOEXEC);
  return fd >= 0 && unlink (name) == 0;
}

/* Return whether WORDS, which may be NULL, have the sign of ADDITION.  */
static bool
has_sign (const struct addition *addition, const char *words)
{
  return words != NULL && addition->sign != NULL
	 && fnmatch (addition->sign, words, FNM_EXTMATCH) == 0;
}

/* Return whether the variable of ADDITION or the COMMAND shows that the user has chosen.  */
static bool
is_chosen (const struct addition *addition, char *const *command)
{
  const char *value = getenv (addition->variable);
  bool is_found
      = addition->is_list ? has_sign (addition, value) : value != NULL;
  for (; *command != NULL; command++)
    is_found |= has_sign (addition, *command);
  return is_found;
}

unsigned
prepare_environment (char *const *command, bool with_python)
{
  const struct addition *end = additions + COUNT_OF (additions);

  /* A runtime whose files the user has chosen is to write no others.  */
  unsigned barred = with_python ? 0 : 1U << RUNTIME_PYTHON;
  for (const struct addition *addition = additions; addition < end; addition++)
    if (addition->makes_files && is_chosen (addition, command))
      barred |= 1U << addition->runtime;
  if (!can_make_file ())
    {
      barred |= 1U << RUNTIME_NODE;
      if (runtimes_of_file (command[0]) == RUNTIME_NODE)
	log_warning (
	    _ ("node cannot write its jitdump here, so its code will have no "
	       "names; run it in a folder that you may write to"));
    }

  unsigned made = 0;
  for (const struct addition *addition = additions; addition < end; addition++)
    {
      unsigned bit = addition->makes_files ? 1U << addition->runtime : 0;
      if ((barred & bit) != 0 || is_chosen (addition, command)
	  || !is_accepted (addition, command[0]))
	continue;
      const char *old = getenv (addition->variable);
      AUTO_FREE char *value = xasprintf ("%s%s%s", addition->text,
					 old != NULL ? " " : "", old ?: "");
      if (setenv (addition->variable, value, true) != 0)
	alloc_failed ();
      log_line (LOG_BINARIES, _ ("--jit adds to %s: %s"), addition->variable,
		addition->text);
      made |= bit;
    }
  return made;
}

bool
prepare_is_overridden (enum runtime runtime, uint32_t pid)
{
  AUTO_FREE char *path = xasprintf ("/proc/%" PRIu32 "/cmdline", pid);
  AUTO_FREE char *word = NULL;
  size_t size = 0;
  bool is_read = false;
  bool is_found = false;
  FILE *stream = fopen (path, "re");
  for (; stream != NULL && getdelim (&word, &size, '\0', stream) > 0;
       is_read = true)
    for (size_t i = 0; i < COUNT_OF (additions); i++)
      is_found |= additions[i].runtime == runtime && additions[i].makes_files
		  && has_sign (&additions[i], word);
  if (stream != NULL)
    fclose (stream);
  return is_found || !is_read;
}
