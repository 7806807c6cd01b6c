/* libpfm4, loaded when an event is named.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/libpfm.h"

#include <dlfcn.h>
#include <locale.h>

/* After the kernel's header, so that libpfm4 leaves out its own copy.  */
#include <perfmon/pfmlib_perf_event.h>

#include "util/log.h"

#define LIBRARY_NAME "libpfm.so.4"

/* Linking it would cost every run more than the rest of starting does, as its
   tables of events need a megabyte of relocations.  */
struct libpfm
{
  __typeof__ (pfm_strerror) *strerror;
  __typeof__ (pfm_get_pmu_info) *get_pmu_info;
  __typeof__ (pfm_get_event_next) *get_event_next;
  __typeof__ (pfm_get_event_info) *get_event_info;
  __typeof__ (pfm_get_os_event_encoding) *get_os_event_encoding;
};

/* Load and start the library, for good.  */
static bool
load (struct libpfm *pfm, struct failure *why)
{
  __typeof__ (pfm_initialize) *initialize = NULL;
  void *library = dlopen (LIBRARY_NAME, RTLD_LAZY);
  if (library != NULL)
    {
      initialize = dlsym (library, "pfm_initialize");
      pfm->strerror = dlsym (library, "pfm_strerror");
      pfm->get_pmu_info = dlsym (library, "pfm_get_pmu_info");
      pfm->get_event_next = dlsym (library, "pfm_get_event_next");
      pfm->get_event_info = dlsym (library, "pfm_get_event_info");
      pfm->get_os_event_encoding
	  = dlsym (library, "pfm_get_os_event_encoding");
    }

  /* Every version with this one has the others.  */
  if (initialize == NULL || pfm->get_os_event_encoding == NULL)
    return fail (why, 0,
		 _ ("cannot load %s, which knows the names of events; install "
		    "libpfm4 (Fedora: libpfm), or leave out -e to sample CPU "
		    "time"),
		 LIBRARY_NAME);

  int status = initialize ();
  return status == PFM_SUCCESS
	 || fail (
	     why, 0,
	     _ ("cannot start libpfm4: %s; leave out -e to sample CPU time"),
	     pfm->strerror (status));
}

bool
libpfm_list (FILE *stream, struct failure *why)
{
  struct libpfm pfm;
  if (!load (&pfm, why))
    return false;
  for (int pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++)
    {
      pfm_pmu_info_t unit = { .size = sizeof unit };
      if (pfm.get_pmu_info ((pfm_pmu_t) pmu, &unit) != PFM_SUCCESS
	  || !unit.is_present)
	continue;
      for (int index = unit.first_event; index != -1;
	   index = pfm.get_event_next (index))
	{
	  pfm_event_info_t event = { .size = sizeof event };
	  if (pfm.get_event_info (index, PFM_OS_PERF_EVENT_EXT, &event)
	      == PFM_SUCCESS)
	    fprintf (stream, "%s::%s\n", unit.name, event.name);
	}
    }
  return true;
}

bool
libpfm_encode (const char *text, bool with_kernel,
	       struct perf_event_attr *attr, char *decoded, size_t size,
	       struct failure *why)
{
  struct libpfm pfm;
  if (!load (&pfm, why))
    return false;
  char *reading = NULL;
  pfm_perf_encode_arg_t request
      = { .attr = attr, .fstr = &reading, .size = sizeof request };
  /* libpfm ignores case by the locale's rules, and in Turkish I is not the
     capital of i.  */
  locale_t plain = newlocale (LC_ALL_MASK, "C", (locale_t) 0);
  locale_t usual = uselocale (plain);
  int status = pfm.get_os_event_encoding (
      text, with_kernel ? PFM_PLM3 | PFM_PLM0 : PFM_PLM3,
      PFM_OS_PERF_EVENT_EXT, &request);
  uselocale (usual);
  if (plain != (locale_t) 0)
    freelocale (plain);
  if (status == PFM_SUCCESS)
    snprintf (decoded, size, "%s", reading);
  free (reading);

  if (status == PFM_ERR_NOTFOUND)
    return fail (why, 0,
		 _ ("unknown event '%s'; --event-list shows the names"), text);
  if (status != PFM_SUCCESS)
    {
      failure_set (why, 0,
		   _ ("bad event '%s': %s; write NAME, NAME:freq=HZ or "
		      "NAME:period=N, with :u or :k for user or kernel code, "
		      "and for a hardware event :precise=1 to 3"),
		   text, pfm.strerror (status));
      why->error = EINVAL;
      return false;
    }
  if (request.cpu >= 0)
    log_warning (_ ("every CPU is sampled, whatever :cpu= says; to keep a "
		    "program on one, run it with taskset"));
  if (with_kernel)
    attr->exclude_kernel = 0;
  return true;
}
