/* The command line.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/options.h"

#include "cli/argument.h"
#include "cli/options_output.h"
#include "cli/overlap.h"
#include "util/alloc.h"
#include "util/log.h"

#define NOT_GIVEN UINT32_MAX
#define WHOLE_STACK_FRAMES 2048
#define STACK_LIMIT ((uint32_t) 1 << 20)

enum
{
  KEY_EVENT_LIST = 0x100,
  KEY_CGROUP,
  KEY_CHILDREN,
  KEY_INTERVAL,
  KEY_DELAY,
  KEY_PAUSED,
  KEY_STACK_SIZE,
  KEY_STACK_LIMIT,
  KEY_BPF,
  KEY_JIT,
  KEY_NO_CALLCHAIN,
  KEY_KERNEL,
  KEY_WALL,
  KEY_SHORT_TASKS,
  KEY_UNWINDER,
  KEY_DEBUG_PATH
};

static const struct argp_option rows[] = {
  { NULL, 0, NULL, 0,
    N_ ("What to profile (CMD, or by default the whole system):"), 1 },
  { "pid", 'p', N_ ("PID[,PID...]"), 0,
    N_ ("Running processes, and the children that they start"), 0 },
  { "children", KEY_CHILDREN, NULL, 0,
    N_ ("With -p, also the descendants that exist already, such as a server's "
	"workers"),
    0 },
  { "cgroup", KEY_CGROUP, N_ ("PATH"), 0,
    N_ ("Every process of a cgroup, such as system.slice/nginx.service"), 0 },
  /* Scripts may have this abbreviation, which --children made ambiguous.  */
  { "c", KEY_CGROUP, "PATH", OPTION_HIDDEN, NULL, 0 },
  { "input", 'i', N_ ("PATH"), 0,
    N_ ("Sum saved profiles: gmon folders or files, or pprof files; operands "
	"are more of them"),
    0 },
  { "executable", 'x', N_ ("FILE"), 0,
    N_ ("The program that plain gmon files belong to (default: a.out)"), 0 },

  { NULL, 0, NULL, 0, N_ ("Sampling:"), 2 },
  { "event", 'e', N_ ("EVENT"), 0,
    N_ ("Sample an event, such as cycles, page-faults:period=1 or "
	"syscalls:sys_enter_write; give up to 8 (default: cpu-clock)"),
    0 },
  { "wall", KEY_WALL, NULL, 0,
    N_ ("Also record where threads wait: blocked, stopped, or ready without a "
	"CPU"),
    0 },
  { "event-list", KEY_EVENT_LIST, NULL, 0,
    N_ ("List the names of events and exit"), 0 },
  { "frequency", 'F', N_ ("HZ"), 0,
    N_ ("Take HZ samples a second (default: 997)"), 0 },
  { "duration", 't', N_ ("SECONDS"), 0, N_ ("Stop sampling after SECONDS"),
    0 },
  { "delay", KEY_DELAY, N_ ("SECONDS"), 0,
    N_ ("Start sampling after SECONDS; -t counts from then"), 0 },
  { "paused", KEY_PAUSED, NULL, 0,
    N_ ("Start without sampling; each SIGUSR2 switches it on or off"), 0 },
  { "interval", KEY_INTERVAL, N_ ("SECONDS"), 0,
    N_ ("Also write the outputs every SECONDS, as SIGUSR1 does at once"), 0 },
  { "maxframes", 'n', "N", 0,
    N_ ("Unwind up to N callers, at most 8192 (default: 1 for --gmon alone, "
	"else 2048)"),
    0 },
  { "stack-size", KEY_STACK_SIZE, N_ ("BYTES"), 0,
    N_ ("Copy BYTES of stack for each sample (default: 2048 to 65528, by -n)"),
    0 },
  { "stack-limit", KEY_STACK_LIMIT, N_ ("BYTES"), 0,
    N_ ("Have BPF copy deeper stacks, up to BYTES (default: 1048576 with the "
	"largest --stack-size)"),
    0 },
  { "bpf", KEY_BPF, N_ ("WHEN"), 0,
    N_ ("Use BPF for Python's frames and for deep stacks: auto (default), on "
	"or off"),
    0 },
  { "jit", KEY_JIT, NULL, 0,
    N_ ("Have the Java, Node.js, .NET, Julia, Ruby, Erlang or Python in CMD "
	"name its code"),
    0 },
  { "no-callchain", KEY_NO_CALLCHAIN, NULL, 0,
    N_ ("Do not have the kernel follow frame pointers past the copied stack"),
    0 },
  { "kernel", KEY_KERNEL, NULL, 0,
    N_ ("Sample time in the kernel too, with its frames"), 0 },
  { "short-tasks", KEY_SHORT_TASKS, NULL, 0,
    N_ ("Also catch tasks that live for less than a sampling period; needs "
	"root"),
    0 },
  { "unwinder", KEY_UNWINDER, N_ ("NAME"), 0,
    N_ ("Unwind by cached (default) or libdwfl, which is slow"), 0 },

  { NULL, 0, NULL, 0, N_ ("Names and messages:"), 8 },
  { "debuginfo-path", KEY_DEBUG_PATH, N_ ("DIR[:DIR...]"), 0,
    N_ ("Look there for debug files (default: /usr/lib/debug)"), 0 },
  { "verbose", 'v', NULL, 0,
    N_ ("Log each binary; twice, each sample; three times, each frame"), 0 },
  { "debug", 'd', N_ ("MASK"), OPTION_ARG_OPTIONAL,
    N_ ("Trace the analysis; MASK is a sum of gprof's numbers"), 0 },
  { "quiet", 'q', NULL, 0, N_ ("Print only warnings and errors"), 0 },
  { 0 },
};

static void
print_version (FILE *stream, struct argp_state *state UNUSED)
{
  fprintf (stream, "%s %s\n", PACKAGE_NAME, PACKAGE_VERSION);
  fputs (_ ("An independent implementation of the eu-stackprof interface, not "
	    "a part of elfutils.\n"
	    "Licence: GNU GPL version 3 or later.  There is no warranty.\n"),
	 stream);
}

static void
add_pids (struct run_settings *run, const char *argument)
{
  AUTO_FREE char *list = xstrdup (argument);
  for (char *rest = list, *item; (item = strsep (&rest, ", \n")) != NULL;)
    VECTOR_PUSH (&run->pids,
		 (uint32_t) argument_number ("--pid", item, 1, INT32_MAX));
}

static void
add_event (struct run_settings *run, const char *argument)
{
  for (size_t i = 0; i < run->event_count; i++)
    if (strcmp (run->events[i], argument) == 0)
      return;
  if (run->event_count == RUN_EVENT_LIMIT)
    argument_error (_ ("a run samples at most %d events, and '%s' is one "
		       "more; make another run for it"),
		    RUN_EVENT_LIMIT, argument);
  run->events[run->event_count++] = argument;
}

static uint32_t
default_stack_size (uint32_t max_frames)
{
  return max_frames <= 1 ? 2048 : max_frames <= 4 ? 8192 : SAMPLER_STACK_LIMIT;
}

static void
check_combinations (const struct options *options)
{
  const struct run_settings *run = &options->run;
  bool has_pids = run->pids.count != 0;
  if (run->command != NULL && has_pids)
    argument_error (_ ("both -p and the command '%s' were given; profile one "
		       "or the other"),
		    run->command[0]);
  if (options->inputs.count != 0
      && (has_pids || run->cgroup != NULL || run->event_count != 0
	  || run->with_wall || run->frequency != 0 || run->duration_ns != 0
	  || run->interval_ns != 0 || run->with_kernel || run->short_tasks
	  || run->max_frames != NOT_GIVEN || run->stack_size != 0
	  || run->skips_user_chain || run->stack_limit != 0
	  || run->bpf != RUN_BPF_AUTO || run->prepares_jit
	  || run_starts_off (run)))
    argument_error (_ ("-i reads saved profiles and takes no samples; leave "
		       "out the options for sampling"));
  if (options->plan.has_top && options->plan.stretch.to != 0
      && options->inputs.count == 0)
    argument_error (
	_ ("--top shows the last seconds of a live run; give --time "
	   "with -i, after saving the run with --pprof"));
  if (run->with_children && !has_pids)
    argument_error (
	_ ("--children goes with -p; leave it out, as a command or "
	   "a cgroup is sampled with all its processes"));
  if (run->delay_ns != 0 && run->starts_paused)
    argument_error (_ (
	"both --delay and --paused say when sampling starts; leave one out"));
  if (run->prepares_jit && run->command == NULL)
    argument_error (
	_ ("--jit prepares a command that we launch; leave it out, and the "
	   "account will say what a running program lacks"));
  if (run->stack_limit != 0 && run->bpf == RUN_BPF_OFF)
    argument_error (_ ("--stack-limit takes BPF; leave out --bpf=off"));
  if (run->cgroup != NULL && (run->command != NULL || has_pids))
    argument_error (_ ("--cgroup does not go with -p or a command; profile "
		       "one or the other"));
  if (run->short_tasks && run->command == NULL && !has_pids)
    argument_error (_ ("--short-tasks needs a command or -p; the whole system "
		       "is always sampled that way"));

  bool has_files = false;
  VECTOR_FOREACH (destination, &options->plan.destinations)
    has_files |= !destination_is_stdout (destination);
  if (run->interval_ns != 0 && !has_files)
    argument_error (_ ("--interval has no files to keep up to date; add "
		       "--gmon, or another output to a file"));
}

static void
finish (struct options *options)
{
  struct run_settings *run = &options->run;
  check_combinations (options);
  overlap_refuse (&options->plan, &options->inputs);
  run->has_gmon = plan_argument (&options->plan, TO_FOLDER) != NULL;
  run->wants_names = (options->plan.needs & NEED_SYMBOLS) != 0;
  run->wants_ids = (options->plan.needs & NEED_IDS) != 0;
  run->wants_times = (options->plan.needs & NEED_TIMES) != 0;
  if (run->max_frames == NOT_GIVEN)
    run->max_frames = run->has_gmon && !run->with_wall
			      && options->plan.destinations.count == 1
			      && !options->plan.has_top
			      && (options->plan.needs & NEED_STACKS) == 0
			  ? 1
			  : WHOLE_STACK_FRAMES;
  if (run->stack_size == 0)
    run->stack_size = default_stack_size (run->max_frames);
  if (run->stack_limit == 0 && run->stack_size == SAMPLER_STACK_LIMIT)
    run->stack_limit = STACK_LIMIT;
  if (run->max_frames == 0)
    run->stack_size = run->stack_limit = 0;
}

static error_t
parse_sampling (int key, const char *argument, struct run_settings *run)
{
  switch (key)
    {
    case 'e':
      add_event (run, argument);
      break;
    case 'F':
      run->frequency = argument_number ("--frequency", argument, 1, INT32_MAX);
      break;
    case 't':
      run->duration_ns = argument_seconds ("--duration", argument);
      break;
    case KEY_DELAY:
      run->delay_ns = argument_decimal (
	  "--delay", argument, 0, NS_PER_SECOND * NS_PER_SECOND,
	  _ ("a number of seconds, such as 10 or 0.5"));
      break;
    case KEY_PAUSED:
      run->starts_paused = true;
      break;
    case KEY_INTERVAL:
      run->interval_ns = argument_seconds ("--interval", argument);
      break;
    case 'n':
      run->max_frames
	  = (uint32_t) argument_number ("--maxframes", argument, 0, INT32_MAX);
      if (run->max_frames > RUN_FRAME_LIMIT)
	{
	  log_warning (_ ("-n is lowered to %d, as more callers could not be "
			  "unwound as fast as they come"),
		       RUN_FRAME_LIMIT);
	  run->max_frames = RUN_FRAME_LIMIT;
	}
      break;
    case KEY_STACK_SIZE:
      run->stack_size
	  = ((uint32_t) argument_number ("--stack-size", argument, 1, 65536)
	     + 7)
	    / 8 * 8;
      run->stack_size = MIN (run->stack_size, SAMPLER_STACK_LIMIT);
      break;
    case KEY_STACK_LIMIT:
      run->stack_limit = (uint32_t) argument_number ("--stack-limit", argument,
						     65536, RUN_STACK_LIMIT);
      break;
    case KEY_BPF:
      run->bpf = (enum run_bpf) argument_choice ("--bpf", argument,
						 "auto, on, off");
      break;
    case KEY_JIT:
      run->prepares_jit = true;
      break;
    case KEY_NO_CALLCHAIN:
      run->skips_user_chain = true;
      break;
    case KEY_WALL:
      run->with_wall = true;
      break;
    case KEY_KERNEL:
      run->with_kernel = true;
      break;
    case KEY_SHORT_TASKS:
      run->short_tasks = true;
      break;
    case KEY_UNWINDER:
      run->always_libdwfl
	  = argument_choice ("--unwinder", argument, "cached, libdwfl") == 1;
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static error_t
parse (int key, char *argument, struct argp_state *state)
{
  struct options *options = state->input;
  struct run_settings *run = &options->run;
  switch (key)
    {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &options->plan;
      break;
    case 'p':
      add_pids (run, argument);
      break;
    case KEY_CHILDREN:
      run->with_children = true;
      break;
    case KEY_CGROUP:
      run->cgroup = argument;
      break;
    case KEY_EVENT_LIST:
      options->list_events = true;
      break;
    case 'i':
      VECTOR_PUSH (&options->inputs, argument);
      break;
    case 'x':
      options->plan.options.executable = argument;
      break;
    case 'd':
      log_settings.traces
	  |= argument != NULL
		 ? (unsigned) argument_number ("--debug", argument, 0, 16383)
		 : ~0U;
      break;
    case KEY_DEBUG_PATH:
      options->debug_path = argument;
      break;
    case 'v':
      if (log_settings.level < LOG_FRAMES)
	log_settings.level = log_settings.level < LOG_NORMAL
				 ? LOG_BINARIES
				 : log_settings.level + 1;
      break;
    case 'q':
      log_settings.level = LOG_QUIET;
      break;
    case ARGP_KEY_ARG:
      if (options->inputs.count != 0)
	return parse ('i', argument, state);
      /* All that follows is the command's.  */
      run->command = state->argv + state->next - 1;
      state->next = state->argc;
      break;
    case ARGP_KEY_SUCCESS:
      finish (options);
      break;
    default:
      return parse_sampling (key, argument, run);
    }
  return 0;
}

static char *
add_examples (int key, const char *text, void *input UNUSED)
{
  return key != ARGP_KEY_HELP_EXTRA
	     ? (char *) text
	     : xstrdup (
		 _ ("Examples:\n"
		    "  eu-stackprof --report=tree -- ./prog         where the "
		    "time goes\n"
		    "  eu-stackprof --report=lines -- ./prog        which "
		    "lines (build "
		    "with -g)\n"
		    "  eu-stackprof --report=threads -- ./prog      which "
		    "thread has most "
		    "work\n"
		    "  eu-stackprof --report=processes,objects -- make -j8\n"
		    "  eu-stackprof --wall --report=tree -p 1211 --children "
		    "-t 10\n"
		    "                                               where a "
		    "server waits\n"
		    "  eu-stackprof --pprof=run.pb.gz -- ./prog     save it, "
		    "to ask "
		    "again:\n"
		    "  eu-stackprof -i run.pb.gz --focus=parse --only=malloc "
		    "--report=callers\n"
		    "                                               who calls "
		    "malloc "
		    "below parse\n"
		    "  sudo eu-stackprof --top                      the whole "
		    "machine, "
		    "live"));
}

void
options_parse (int argc, char **argv, struct options *options)
{
  struct argp outputs = options_output_parser ();
  const struct argp_child children[] = { { .argp = &outputs }, { 0 } };
  const struct argp argp = {
    .options = rows,
    .parser = parse,
    .args_doc = N_ ("[[--] CMD [ARG...]]\n-i PATH..."),
    .doc = N_ (
	"Find out where programs spend CPU time and where they wait, without "
	"recompiling them.  "
	"With no output option, the run ends with its ten hottest functions."),
    .help_filter = add_examples,
    .children = children,
  };
  *options = (struct options){ .arguments = argv,
			       .run.max_frames = NOT_GIVEN,
			       .debug_path = BINARIES_DEBUG_PATH };
  argp_program_version_hook = print_version;
  argp_parse (&argp, argc, argv, ARGP_IN_ORDER, NULL, options);
  free ((void *) outputs.options);
}

void
options_free (struct options *options)
{
  VECTOR_FOREACH (destination, &options->plan.destinations)
    destination_close (destination);
  free (options->plan.destinations.items);
  free (options->run.pids.items);
  free (options->inputs.items);
  VECTOR_FOREACH (task, &options->plan.options.tasks)
    free ((void *) *task);
  free (options->plan.options.tasks.items);
  free (options->plan.options.focus.items);
  free (options->plan.options.ignore.items);
  free (options->plan.options.only.items);
  free (options->plan.options.exclude.items);
  free (options->plan.options.source_dirs.items);
}
