/* The BPF program in the kernel, through libbpf.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "bpf/loader.h"

#include "bpf/maps.h"
#include "util/alloc.h"
#include "util/log.h"

#ifdef HAVE_BPF

# include <bpf/bpf.h>
# include <bpf/libbpf.h>
# include <dlfcn.h>

const bool loader_has_program = true;

static const _Alignas(8) unsigned char object_file[] = {
# include <fetch.bpf.inc>
};

/* clang-format off */
#define FUNCTIONS(apply) \
  apply (libbpf_set_print) \
  apply (bpf_object__open_mem) \
  apply (bpf_object__load) \
  apply (bpf_object__close) \
  apply (bpf_object__next_map) \
  apply (bpf_object__find_map_fd_by_name) \
  apply (bpf_object__find_program_by_name) \
  apply (bpf_map__name) \
  apply (bpf_map__set_max_entries) \
  apply (bpf_map__reuse_fd) \
  apply (bpf_program__set_autoload) \
  apply (bpf_program__fd) \
  apply (bpf_map_update_elem) \
  apply (bpf_map_delete_elem)
/* clang-format on */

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

static int
map_called (const struct loader *loader, const char *name)
{
  return loader->bpf_object__find_map_fd_by_name (loader->object, name);
}

/* Give the maps of OBJECT their sizes, or make them those of the one that is loaded.  */
static bool
prepare_maps (const struct loader *loader, struct bpf_object *object,
	      uint32_t cpu_count)
{
  bool ok = true;
  for (struct bpf_map *map = NULL;
       ok && (map = loader->bpf_object__next_map (object, map)) != NULL;)
    {
      const char *name = loader->bpf_map__name (map);
      if (loader->object != NULL)
	ok = loader->bpf_map__reuse_fd (map, map_called (loader, name)) == 0;
      else if (strcmp (name, "outputs") == 0 || strcmp (name, "receipts") == 0)
	loader->bpf_map__set_max_entries (map, MAPS_OUTPUTS * cpu_count);
      else if (strcmp (name, "scratches") == 0)
	loader->bpf_map__set_max_entries (map, cpu_count);
    }
  return ok;
}

bool
loader_load (struct loader *loader, uint32_t cpu_count, size_t program_count,
	     bool with_python, struct loader_parts *parts)
{
  static const char *const names[2][2]
      = { { "stack_at_sample", "stack_at_switch" },
	  { "all_at_sample", "all_at_switch" } };
  struct bpf_object *object
      = loader->bpf_object__open_mem (object_file, sizeof object_file, NULL);
  if (object == NULL)
    return false;
  struct bpf_program *programs[2][2];
  for (size_t python = 0; python < 2; python++)
    for (size_t i = 0; i < 2; i++)
      {
	programs[python][i] = loader->bpf_object__find_program_by_name (
	    object, names[python][i]);
	loader->bpf_program__set_autoload (
	    programs[python][i], python == with_python && i < program_count);
      }
  bool ok = prepare_maps (loader, object, cpu_count)
	    && loader->bpf_object__load (object) == 0;
  int error = errno;
  loader->bpf_object__close (ok ? loader->object : object);
  errno = error;
  if (!ok)
    return false;

  loader->object = object;
  *parts
      = (struct loader_parts){ .settings = map_called (loader, "settings"),
			       .pythons = map_called (loader, "pythons"),
			       .tops = map_called (loader, "tops"),
			       .codes = map_called (loader, "codes"),
			       .outputs = map_called (loader, "outputs"),
			       .receipts = map_called (loader, "receipts") };
  for (size_t i = 0; i < program_count; i++)
    parts->programs[i] = loader->bpf_program__fd (programs[with_python][i]);
  return true;
}

struct loader *
loader_begin (void)
{
  struct loader *loader = xcalloc (1, sizeof *loader);
  if (!find_functions (loader))
    {
      free (loader);
      return NULL;
    }
  loader->libbpf_set_print (log_libbpf);
  return loader;
}

void
loader_end (struct loader *loader)
{
  if (loader != NULL)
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
loader_begin (void)
{
  return NULL;
}

bool
loader_load (struct loader *loader UNUSED, uint32_t cpu_count UNUSED,
	     size_t program_count UNUSED, bool with_python UNUSED,
	     struct loader_parts *parts UNUSED)
{
  return false;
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
