/* For --jit: the environment in which runtimes name their code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/prepare.h"

#include <spawn.h>
#include <sys/wait.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

struct addition
{
  enum runtime runtime;
  bool makes_files;
  const char *variable;
  const char *text;
  /* Unless NULL, the variable is a list of options, and this in it or in the command shows that the
     user has chosen.  */
  const char *sign;
};

/* Each is put before the rest of its variable, so that the user's override it.  */
static const struct addition additions[] = {
  /* The map is written at the exit, so no address may be used twice before.  */
  { RUNTIME_JAVA, false, "JAVA_TOOL_OPTIONS", "-XX:-MethodFlushing",
    "MethodFlushing" },
  { RUNTIME_JAVA, false, "JAVA_TOOL_OPTIONS", "-XX:+PreserveFramePointer",
    "PreserveFramePointer" },
  { RUNTIME_JAVA, true, "JAVA_TOOL_OPTIONS",
    "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
    "DumpPerfMapAtExit" },
  /* For when sampling ends before it does.  */
  { RUNTIME_JAVA, false, "JAVA_TOOL_OPTIONS", "-XX:+StartAttachListener",
    "StartAttachListener" },
  /* Versions before 17 would refuse to write the map.  */
  { RUNTIME_JAVA, false, "JAVA_TOOL_OPTIONS",
    "-XX:+IgnoreUnrecognizedVMOptions", "IgnoreUnrecognizedVMOptions" },
  { RUNTIME_NODE, false, "NODE_OPTIONS", "--interpreted-frames-native-stack",
    "interpreted-frames-native-stack" },
  /* The end of the jitdump is lost if a signal ends it, but not that of the map.  */
  { RUNTIME_NODE, true, "NODE_OPTIONS", "--perf-basic-prof",
    "perf-basic-prof" },
  { RUNTIME_NODE, true, "NODE_OPTIONS", "--perf-prof", "perf-prof" },
  { RUNTIME_DOTNET, true, "DOTNET_PerfMapEnabled", "1", NULL },
  /* Otherwise its jitdump ends at the first block of stubs, and that alone names precompiled code.  */
  { RUNTIME_DOTNET, false, "DOTNET_PerfMapStubGranularity", "2", NULL },
  { RUNTIME_JULIA, true, "ENABLE_JITPROFILING", "1", NULL },
  { RUNTIME_RUBY, true, "RUBYOPT", "--yjit-perf", "yjit-perf" },
  { RUNTIME_ERLANG, true, "ERL_AFLAGS", "+JPperf true", "+JPperf" },
  { RUNTIME_PYTHON, true, "PYTHONPERFSUPPORT", "1", NULL },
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

static bool
is_chosen (const struct addition *addition, const char *value,
	   char *const *command)
{
  if (addition->sign == NULL)
    return value != NULL;
  bool is_found = value != NULL && strstr (value, addition->sign) != NULL;
  for (; *command != NULL; command++)
    is_found |= strstr (*command, addition->sign) != NULL;
  return is_found;
}

unsigned
prepare_environment (char *const *command, bool with_python)
{
  unsigned made = 0;
  unsigned chosen = 0;
  for (const struct addition *addition = additions;
       addition < additions + COUNT_OF (additions); addition++)
    {
      const char *old = getenv (addition->variable);
      unsigned bit = addition->makes_files ? 1U << addition->runtime : 0;
      if (is_chosen (addition, old, command))
	chosen |= bit;
      else if (addition->runtime == RUNTIME_PYTHON
		   ? with_python
		   : is_accepted (addition, command[0]))
	{
	  AUTO_FREE char *value = xasprintf (
	      "%s%s%s", addition->text, old != NULL ? " " : "", old ?: "");
	  if (setenv (addition->variable, value, true) != 0)
	    alloc_failed ();
	  log_line (LOG_BINARIES, _ ("--jit adds to %s: %s"),
		    addition->variable, addition->text);
	  made |= bit;
	}
    }
  if (runtimes_of_file (command[0]) == RUNTIME_NODE && access (".", W_OK) != 0)
    log_warning (
	_ ("node cannot write its jitdump here, and will print its log on "
	   "standard output; run it in a folder that you may write to"));
  return made & ~chosen;
}
