/* The findings of runs that would be hard to bring about.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include <stdio.h>
#include <string.h>

#include "record/diagnose.h"
#include "util/clock.h"

struct expected
{
  enum log_level level;
  /* The start of the cause, and all of the cure.  */
  const char *cause;
  const char *cure;
};

#define SAMPLED                \
 {                             \
  LOG_NORMAL, "Sampled ", NULL \
 }

/* Return the report of a command that was busy for a second, without stacks.  */
static struct run_report
flawless_run (void)
{
  static char *command[] = { NULL };
  return (struct run_report){
    .settings.command = command,
    .events = { { .spec = { .is_time = true, .period = NS_PER_MS },
		  .received = 1000,
		  .samples = 1000,
		  .weight = NS_PER_SECOND } },
    .event_count = 1,
    .can_unwind = true,
    .run = { .duration_ns = NS_PER_SECOND, .received = 1000 },
    .cpu_ns = NS_PER_SECOND,
  };
}

static void
check (const struct run_report *report, const struct expected *expected,
       size_t count)
{
  struct profile *profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .name = "cpu-clock" });
  struct findings findings = { 0 };
  diagnose_run (report, profile, &findings);
  assert_int_equal (findings.count, count);
  for (size_t i = 0; i < count; i++)
    {
      const struct finding *finding = &findings.items[i];
      char start[256];
      snprintf (start, sizeof start, "%.*s", (int) strlen (expected[i].cause),
		finding->cause);
      assert_string_equal (start, expected[i].cause);
      assert_string_equal (finding->cure != NULL ? finding->cure : "none",
			   expected[i].cure != NULL ? expected[i].cure
						    : "none");
      assert_int_equal (finding->level, expected[i].level);
    }
  findings_clear (&findings);
  profile_end (profile);
}

#define FINDS(report, ...)                        \
 do                                               \
  {                                               \
   const struct expected all[] = { __VA_ARGS__ }; \
   check (report, all, COUNT_OF (all));           \
  }                                               \
 while (0)

static void
a_flawless_run_has_only_its_time (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  FINDS (&report,
	 { LOG_NORMAL, "Sampled 1.00 s of the 1.00 s of CPU time", NULL });
}

static void
the_cure_for_a_loss_fits_the_options (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  report.run.lost = 250;
  FINDS (&report, SAMPLED,
	 { LOG_WARNING, "250 records (20.0%) were lost", "lower -F" });
  report.events[0].spec.has_own_rate = report.rings_were_shrunk = true;
  report.settings.stack_size = 2048;
  FINDS (&report, SAMPLED,
	 { LOG_WARNING, "250 records",
	   "raise 'ulimit -l' for larger buffers, or raise the event's "
	   ":period, or lower --stack-size" });
}

static void
unsampled_time_gets_its_likeliest_cause (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  report.cpu_ns = 2 * NS_PER_SECOND;
  FINDS (&report, SAMPLED,
	 { LOG_NORMAL, "The kernel's timer missed 1.00 s", "lower -F." });
  report.timeslice_ns = 5000;
  FINDS (&report, SAMPLED,
	 { LOG_NORMAL, "1.00 s were probably spent in context", NULL });
  report.events[0].spec.attr.exclude_kernel = report.knows_kernel_time = true;
  report.kernel_ns = 900 * NS_PER_MS;
  FINDS (&report, SAMPLED,
	 { LOG_NORMAL, "0.90 s were spent in the kernel",
	   "add --kernel to see them." });
}

static void
only_waiting_for_a_cpu_has_a_cure (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  report.run.duration_ns = 4 * NS_PER_SECOND;
  FINDS (
      &report, SAMPLED,
      { LOG_NORMAL,
	"The program was on a CPU for only 25% of the time; the rest it slept",
	NULL },
      { LOG_NORMAL, "It was mostly blocked", "add --wall to see where." });
  report.ready_ns = report.run.duration_ns;
  FINDS (&report, SAMPLED,
	 { LOG_NORMAL,
	   "The program was on a CPU for only 25% of the time; the rest it "
	   "was ready",
	   "stop other work, or allow it more CPUs or a larger quota." },
	 { LOG_NORMAL, "It was mostly starved",
	   "add --wall to see for how long in each thread." });
}

static void
cut_stacks_are_told_of_from_one_percent (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  report.settings.max_frames = 256;
  report.settings.stack_size = 8192;
  report.account.ends[UNWIND_WHOLE] = 991;
  report.account.ends[UNWIND_STACK_CUT] = 9;
  FINDS (&report, SAMPLED,
	 { LOG_NORMAL, "Stacks: 99.1% whole, 0.9% truncated", NULL });
  report.account.ends[UNWIND_WHOLE]--;
  report.account.ends[UNWIND_STACK_CUT]++;
  FINDS (&report, SAMPLED, { LOG_NORMAL, "Stacks: ", NULL },
	 { LOG_NORMAL, "1.0% were deeper than the 8192 bytes",
	   "try --stack-size=49152." });
}

static void
a_name_is_never_taken_for_the_cure (void **state __attribute__ ((unused)))
{
  struct run_report report = flawless_run ();
  report.account.dropped_execs = 1;
  memcpy (report.account.dropped_name, "a; b", sizeof "a; b");
  FINDS (&report, SAMPLED,
	 { LOG_WARNING,
	   "the kernel stopped sampling at the exec of 'a; b', which",
	   "run as root with --short-tasks" });
}

int
main (void)
{
  const struct CMUnitTest tests[]
      = { cmocka_unit_test (a_flawless_run_has_only_its_time),
	  cmocka_unit_test (the_cure_for_a_loss_fits_the_options),
	  cmocka_unit_test (unsampled_time_gets_its_likeliest_cause),
	  cmocka_unit_test (only_waiting_for_a_cpu_has_a_cure),
	  cmocka_unit_test (cut_stacks_are_told_of_from_one_percent),
	  cmocka_unit_test (a_name_is_never_taken_for_the_cure) };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
