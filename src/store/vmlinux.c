/* Finding vmlinux and the files of modules.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/vmlinux.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>

#include "elf/relocate.h"
#include "store/debugsearch.h"
#include "store/disasm.h"
#include "store/lines.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

#define DEPTH_LIMIT 16

/* Below each folder of debug files, and then below the root.  */
static const char *const usual_places[]
    = { "/boot", "/lib/modules", "/usr/lib/modules" };

/* The search for one object.  */
struct query
{
  struct binaries *binaries;
  const char *build_id;
  /* Without its brackets; NULL for the kernel itself.  */
  char *module;
  /* The best files so far.  */
  struct binary *code;
  struct binary *debug;
  /* The first file of the right name that is of no use, or NULL; borrowed.  */
  const char *rejected;
};

static void
walk (struct vmlinux_search *search, const char *folder, unsigned depth)
{
  DIR *stream = depth < DEPTH_LIMIT ? opendir (folder) : NULL;
  if (stream == NULL)
    return;
  for (struct dirent *entry; (entry = readdir (stream)) != NULL;)
    {
      const char *name = entry->d_name;
      if (name[0] == '.')
	continue;
      AUTO_FREE char *path = xasprintf ("%s/%s", folder, name);
      struct stat status;

      /* Links are not followed, but "build" leads to a kernel's own tree.  */
      if (entry->d_type == DT_DIR
	  || (entry->d_type == DT_UNKNOWN && lstat (path, &status) == 0
	      && S_ISDIR (status.st_mode)))
	walk (search, path, depth + 1);
      else if (strcmp (name, "build") == 0)
	VECTOR_PUSH (&search->paths, xasprintf ("%s/vmlinux", path));
      else if (startswith (name, "vmlinux") || strstr (name, ".ko") != NULL)
	VECTOR_PUSH (&search->paths, xstrdup (path));
    }
  closedir (stream);
}

/* Walk the next of the places.  Return false if none is left.  */
static bool
walk_further (struct vmlinux_search *search)
{
  if (search->walked++ == 0)
    {
      if (search->folder != NULL)
	walk (search, search->folder, 0);
      return true;
    }
  if (search->walked > 2)
    return false;

  AUTO_FREE char *roots = xasprintf ("%s:", search->binaries->debug_path);
  for (char *rest = roots, *root; (root = strsep (&rest, ":")) != NULL;)
    for (size_t i = 0; i < COUNT_OF (usual_places); i++)
      {
	AUTO_FREE char *folder = xasprintf ("%s%s", root, usual_places[i]);
	walk (search, folder, 0);
      }
  return true;
}

/* The kernel spells a dash in the name of a module as an underscore.  */
static bool
has_name (const char *path, const char *module)
{
  const char *name = basename (path);
  if (module == NULL)
    return startswith (name, "vmlinux");
  for (; *module != '\0'; module++, name++)
    if (*name != *module && !(*name == '-' && *module == '_'))
      return false;
  return startswith (name, ".ko");
}

/* Return a descriptor of the ELF file that is compressed in FD, or -1.  */
static int
unpack (int fd)
{
  elf_version (EV_CURRENT);
  Elf *elf = dwelf_elf_begin (fd);
  size_t size;
  const char *bytes
      = elf_kind (elf) == ELF_K_ELF ? elf_rawfile (elf, &size) : NULL;
  int plain = bytes != NULL ? file_from_memory (bytes, size) : -1;
  elf_end (elf);
  return plain;
}

/* Return the binary in FD, which is taken over, if it is of the right build.  */
static struct binary *
load (struct query *query, int fd, const char *path)
{
  AUTO (elffile_close) struct elffile file;
  if (!elffile_open (&file, fd) && query->module != NULL)
    {
      int packed = fd;
      fd = unpack (packed);
      file_close (packed);
      elffile_open (&file, fd);
    }

  bool is_ours = elffile_has_build_id (fd, query->build_id);
  log_trace (TRACE_ANNOTATION, "%s: %s", path,
	     is_ours ? "has the build-id" : "lacks the build-id");
  if (!is_ours || file.header.e_type == ET_REL)
    {
      file_close (fd);
      fd = is_ours ? relocate_file (&file) : -1;
    }
  return fd >= 0 ? binaries_add (query->binaries, fd, path) : NULL;
}

/* Take from the file at PATH, which may be NULL, what QUERY still lacks.
   Return false if that is a file of no use.  */
static bool
consider (struct query *query, const char *path)
{
  int fd = file_open_regular (AT_FDCWD, path, 0, NULL);
  if (fd < 0)
    return path == NULL || errno != EACCES;
  struct binary *binary = load (query, fd, path);
  if (binary == NULL || binary->kind == BINARY_KERNEL)
    return false;

  if (query->code == NULL
      && disasm_has_code (binary, binary->segments.items[0].vaddr))
    query->code = binary;
  if (query->debug == NULL && lines_exist (binary))
    query->debug = binary;
  return true;
}

static bool
is_complete (const struct query *query)
{
  return query->code != NULL && query->debug != NULL;
}

static void
search_by_name (struct vmlinux_search *search, struct query *query)
{
  size_t next = 0;
  do
    for (; next < search->paths.count && !is_complete (query); next++)
      {
	const char *path = search->paths.items[next];
	if (has_name (path, query->module) && !consider (query, path)
	    && query->rejected == NULL)
	  query->rejected = path;
      }
  while (!is_complete (query) && walk_further (search));
}

static void
search_by_id (struct query *query, const char *name)
{
  for (int step = 0; step < 4; step++)
    {
      bool for_code = step % 2 != 0;
      if ((for_code ? query->code : query->debug) != NULL)
	continue;
      AUTO_FREE char *path
	  = step < 2 ? debugsearch_by_id (query->binaries, query->build_id,
					  for_code ? "" : ".debug")
		     : debuginfod_fetch (&query->binaries->debuginfod,
					 for_code ? DEBUGINFOD_EXECUTABLE
						  : DEBUGINFOD_DEBUGINFO,
					 query->build_id, name);
      consider (query, path);
    }
}

/* Say why the file at PATH is of no use for OBJECT.  */
static bool
fail_for_file (const struct object *object, const char *path,
	       struct failure *why)
{
  struct elffile file;
  int fd = file_open_regular (AT_FDCWD, path, 0, NULL);
  bool is_elf = elffile_adopt (&file, fd);
  elffile_close (&file);
  if (fd < 0)
    return fail (
	why, 0,
	_ ("no code for %s: no permission to read '%s'; run with sudo"),
	object->path, path);
  if (!is_elf && strstr (basename (path), ".ko") == NULL)
    return fail (why, 0,
		 _ ("no code for %s: '%s' is not an ELF file; give -k the "
		    "vmlinux of the kernel's build or debug package, not a "
		    "compressed boot image"),
		 object->path, path);
  return fail (why, 0,
	       _ ("no code for %s: '%s' is not of the build %s; give the "
		  "folder of that build with -k"),
	       object->path, path, object->build_id);
}

bool
vmlinux_find (struct vmlinux_search *search, const struct object *object,
	      struct vmlinux *found, struct failure *why)
{
  const char *name = object->path;
  if (object->build_id == NULL || object->id_is_made)
    return fail (why, 0,
		 _ ("no code for %s: /sys gave no build-id to find its file "
		    "by; if it has a file, link that with --build-id, and "
		    "profile where /sys is mounted"),
		 name);

  struct query query = { search->binaries, .build_id = object->build_id };
  if (name[0] == '[' && !startswith (name, "[kernel.kallsyms]"))
    query.module = xstrndup (name + 1, strcspn (name + 1, "]"));
  else if (!consider (&query, search->folder))
    query.rejected = search->folder;
  search_by_name (search, &query);
  search_by_id (&query, name);
  free (query.module);

  found->code = query.code ?: query.debug;
  found->debug = query.debug ?: query.code;
  if (found->code != NULL)
    return true;
  if (query.rejected != NULL)
    return fail_for_file (object, query.rejected, why);
  return fail (why, 0,
	       _ ("no code for %s: no file has the build-id %s; install the "
		  "kernel's debug package, or give its folder with -k"),
	       name, object->build_id);
}

void
vmlinux_search_end (struct vmlinux_search *search)
{
  VECTOR_FOREACH (path, &search->paths)
    free (*path);
  free (search->paths.items);
}
