/* The BPF program in the kernel, through libbpf.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "bpf/loader.h"

#include "bpf/maps.h"
#include "util/alloc.h"
#include "util/log.h"

#if HAVE_BPF

# include <bpf/bpf.h>
# include <bpf/libbpf.h>
# include <dlfcn.h>

const bool loader_has_program = true;

static const _Alignas(8) unsigned char object_file[] = {
# include <fetch.bpf.inc>
};

# define FUNCTIONS(apply)                                      \
  apply (libbpf_set_print) apply (bpf_object__open_mem)        \
      apply (bpf_object__load) apply (bpf_object__close)       \
	  apply (bpf_object__find_map_by_name)                 \
	      apply (bpf_object__find_map_fd_by_name)          \
		  apply (bpf_map__set_max_entries)             \
		      apply (bpf_object__find_program_by_name) \
			  apply (bpf_program__set_autoload)    \
			      apply (bpf_program__fd)          \
				  apply (bpf_map_update_elem)  \
				      apply (bpf_map_delete_elem)

/* Linking it would slow every start.  */
struct loader
{
# define DECLARE(name) __typeof__ (name) *(name);
  FUNCTIONS (DECLARE)
  struct bpf_object *object;
};

static bool
find_functions (struct loader *loader)
{
  void *library = dlopen ("libbpf.so.1", RTLD_LAZY);
  bool has_all = library != NULL;
# define FIND(name) \
  has_all = has_all && (loader->name = dlsym (library, #name)) != NULL;
  FUNCTIONS (FIND)
  return has_all;
}

static int __attribute__ ((format (printf, 2, 0)))
log_libbpf (enum libbpf_print_level level, const char *format,
	    va_list arguments)
{
  AUTO_FREE char *text = NULL;
  if (level != LIBBPF_WARN || !log_wants (LOG_BINARIES)
      || vasprintf (&text, format, arguments) < 0)
    return 0;
  for (char *rest = text, *line; (line = strsep (&rest, "\n")) != NULL;)
    if (line[0] != '\0')
      log_line (LOG_BINARIES, "%s", line);
  return 0;
}

static void
resize (const struct loader *loader, const char *name, uint32_t count)
{
  loader->bpf_map__set_max_entries (
      loader->bpf_object__find_map_by_name (loader->object, name), count);
}

static int
map_called (const struct loader *loader, const char *name)
{
  return loader->bpf_object__find_map_fd_by_name (loader->object, name);
}

/* Set errno after a failure.  */
static bool
load (struct loader *loader, uint32_t cpu_count, size_t program_count,
      struct loader_parts *parts)
{
  static const char *const names[]
      = { [MAPS_OF_SAMPLES] = "at_sample", [MAPS_OF_SWITCHES] = "at_switch" };
  loader->libbpf_set_print (log_libbpf);
  loader->object
      = loader->bpf_object__open_mem (object_file, sizeof object_file, NULL);
  if (loader->object == NULL)
    return false;
  resize (loader, "outputs", MAPS_OUTPUTS * cpu_count);
  resize (loader, "receipts", MAPS_OUTPUTS * cpu_count);
  resize (loader, "scratches", cpu_count);
  struct bpf_program *programs[COUNT_OF (names)];
  for (size_t i = 0; i < COUNT_OF (names); i++)
    {
      programs[i] = loader->bpf_object__find_program_by_name (loader->object,
							      names[i]);
      loader->bpf_program__set_autoload (programs[i], i < program_count);
    }
  if (loader->bpf_object__load (loader->object) != 0)
    return false;

  *parts
      = (struct loader_parts){ .settings = map_called (loader, "settings"),
			       .pythons = map_called (loader, "pythons"),
			       .tops = map_called (loader, "tops"),
			       .codes = map_called (loader, "codes"),
			       .outputs = map_called (loader, "outputs"),
			       .receipts = map_called (loader, "receipts") };
  for (size_t i = 0; i < COUNT_OF (names); i++)
    parts->programs[i] = loader->bpf_program__fd (programs[i]);
  return true;
}

struct loader *
loader_begin (uint32_t cpu_count, size_t program_count,
	      struct loader_parts *parts, enum bpf_obstacle *obstacle)
{
  struct loader *loader = xcalloc (1, sizeof *loader);
  if (!find_functions (loader))
    *obstacle = OBSTACLE_LIBRARY;
  else if (!load (loader, cpu_count, program_count, parts))
    *obstacle = obstacle_of_error (errno);
  else
    return loader;
  loader_end (loader);
  return NULL;
}

void
loader_end (struct loader *loader)
{
  if (loader != NULL && loader->object != NULL)
    loader->bpf_object__close (loader->object);
  free (loader);
}

bool
loader_set (const struct loader *loader, int map, uint32_t key,
	    const void *value)
{
  return (value != NULL
	      ? loader->bpf_map_update_elem (map, &key, value, BPF_ANY)
	      : loader->bpf_map_delete_elem (map, &key))
	 == 0;
}

#else

const bool loader_has_program = false;

struct loader *
loader_begin (uint32_t cpu_count UNUSED, size_t program_count UNUSED,
	      struct loader_parts *parts UNUSED, enum bpf_obstacle *obstacle)
{
  *obstacle = OBSTACLE_NOT_BUILT;
  return NULL;
}

void
loader_end (struct loader *loader UNUSED)
{
}

bool
loader_set (const struct loader *loader UNUSED, int map UNUSED,
	    uint32_t key UNUSED, const void *value UNUSED)
{
  return false;
}

#endif
