/* Finding and reading source files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/source.h"

#include "store/debuginfod.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"
#include "util/text.h"

#define TAB_WIDTH 8

/* How far after its last code the end of a function is looked for.  */
#define TAIL_LIMIT 16

/* The search for one file.  */
struct hunt
{
  struct source *source;
  /* When the binary was made, or NULL if that is not known.  */
  const struct timespec *built;
  /* The first file that was passed over for being newer than that.  */
  char *newer;
  /* The first file that is there but cannot be used, and why.  */
  char *refused;
  int error;
};

/* A lone carriage return ends a line for compilers of C and its relatives, but
   not for those of Go and Rust or for the assembler.  */
static bool
ends_lines_at_return (const char *path)
{
  const char *dot = strrchr (path, '.');
  return dot == NULL
	 || (strcmp (dot, ".go") != 0 && strcmp (dot, ".rs") != 0
	     && strcmp (dot, ".s") != 0);
}

static void
split_lines (struct source *source, uint32_t size)
{
  const char *text = source->text;
  bool at_return = ends_lines_at_return (source->path);
  uint32_t start = strncmp (text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  VECTOR_PUSH (&source->starts, start);
  for (uint32_t at = start; at < size; at++)
    if (text[at] == '\n' || at + 1 == size
	|| (at_return && text[at] == '\r' && text[at + 1] != '\n'))
      VECTOR_PUSH (&source->starts, at + 1);
}

/* Read just SIZE bytes: some files of /proc claim to be regular and empty, and
   never end.  */
static bool
read_source (struct source *source, int fd, uint64_t size, const char *path)
{
  errno = EFBIG;
  if (size > SOURCE_SIZE_LIMIT)
    return false;
  char *text = xcalloc ((size_t) size + 1, 1);
  if (!file_read_at (fd, text, (size_t) size, 0))
    {
      free (text);
      return false;
    }
  source->text = text;
  source->path = xstrdup (path);
  split_lines (source, (uint32_t) size);
  return true;
}

static bool
is_newer (const struct timespec *a, const struct timespec *b)
{
  return a->tv_sec != b->tv_sec ? a->tv_sec > b->tv_sec
				: a->tv_nsec > b->tv_nsec;
}

/* Read the file at PATH, which is taken over and may be NULL, unless one has
   been read.  If it is newer than the binary, take it only with ANY_AGE.  */
static void
try_path (struct hunt *hunt, char *path, bool any_age)
{
  if (path == NULL || hunt->source->path != NULL)
    {
      free (path);
      return;
    }

  struct stat status;
  char **keeper = NULL;
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, path, 0, &status);
  if (fd >= 0 && !any_age && hunt->built != NULL
      && is_newer (&status.st_mtim, hunt->built))
    keeper = &hunt->newer;
  else if ((fd < 0
	    || !read_source (hunt->source, fd, (uint64_t) status.st_size,
			     path))
	   && errno != ENOENT && errno != ENOTDIR && hunt->refused == NULL)
    {
      keeper = &hunt->refused;
      hunt->error = errno;
    }

  log_trace (TRACE_ANNOTATION, "source %s: %s", path,
	     hunt->source->path != NULL ? "read"
	     : keeper == &hunt->newer	? "newer than the binary"
					: "cannot be read");
  if (keeper != NULL && *keeper == NULL)
    *keeper = path;
  else
    free (path);
}

/* Return PATH without leading slashes, and without the parts . and .. .  */
static char *
plain_tail (const char *path)
{
  char *tail = xmalloc (strlen (path) + 2);
  size_t used = 0;
  for (size_t length; *path != '\0'; path += length + (path[length] == '/'))
    {
      length = strcspn (path, "/");
      if (length == 2 && path[0] == '.' && path[1] == '.')
	for (used -= used != 0; used != 0 && tail[used - 1] != '/';)
	  used--;
      else if (length > 1 || (length == 1 && path[0] != '.'))
	{
	  memcpy (tail + used, path, length);
	  tail[used + length] = '/';
	  used += length + 1;
	}
    }
  tail[used - (used != 0)] = '\0';
  return tail;
}

/* A folder of the user's is first taken for the compile directory.  Only if the
   file is not at its own path either do shorter and shorter tails of that
   count, for they may well name another file.  */
static void
try_places (struct hunt *hunt, const struct string_list *folders,
	    const char *file, const char *folder)
{
  const char *const *given = folders->items;
  size_t length = folder != NULL ? strlen (folder) : 0;
  if (length != 0 && strncmp (file, folder, length) == 0
      && file[length] == '/')
    for (size_t i = 0; i < folders->count; i++)
      try_path (hunt, xasprintf ("%s%s", given[i], file + length), true);
  try_path (hunt, xstrdup (file), false);

  AUTO_FREE char *whole = plain_tail (file);
  for (const char *tail = whole; *tail != '\0';)
    {
      for (size_t i = 0; i < folders->count; i++)
	try_path (hunt, xasprintf ("%s/%s", given[i], tail), true);
      tail += strcspn (tail, "/");
      tail += *tail == '/';
    }
}

static char *
describe_lack (const struct hunt *hunt, const char *file)
{
  if (hunt->refused == NULL)
    return xasprintf (
	_ ("no source file '%s'; give its folder with --source-dir, "
	   "or set DEBUGINFOD_URLS"),
	file);
  if (hunt->error == EFBIG)
    return xasprintf (_ ("source file '%s' is larger than %" PRIu64
			 " MiB, so it is not shown; use -a"),
		      hunt->refused, SOURCE_SIZE_LIMIT >> 20);
  return xasprintf (
      _ ("cannot read source file '%s': %s; give the folder of a "
	 "copy with --source-dir"),
      hunt->refused,
      hunt->error == EINVAL ? _ ("not a regular file")
			    : strerror (hunt->error));
}

static void
warn_newer (const struct source *source, const struct subject *subject)
{
  if (subject->debug != NULL)
    log_warning (
	_ ("source file '%s' is newer than %s, so its lines may not "
	   "match; build and profile again, or give the old source with "
	   "--source-dir"),
	source->path, subject->object->path);
  else
    log_warning (_ ("source file '%s' is newer than the profile, so its lines "
		    "may not match; give the old source with --source-dir"),
		 source->path);
}

static void
hunt_source (struct source *source, const struct sources *sources,
	     const struct subject *subject, const char *file,
	     const char *folder)
{
  struct binary *binary = subject->debug;
  const struct object *object = subject->object;

  /* A binary that is gone was built before the run ended.  Files may give the
     start of that in whole seconds.  */
  const struct profile_run *run = sources->run;
  struct timespec ended
      = { (time_t) ((run->start_ns + run->duration_ns) / NS_PER_SECOND + 1),
	  0 };
  struct hunt hunt
      = { source, .built = binary != NULL	? &binary->file.status.st_mtim
			   : run->start_ns != 0 ? &ended
						: NULL };
  try_places (&hunt, sources->folders, file, folder);

  /* A build that maps its folder to "." leaves only relative paths.  */
  if (binary != NULL && file[0] != '/')
    try_path (&hunt,
	      xasprintf ("%.*s%s",
			 (int) (basename (binary->path) - binary->path),
			 binary->path, file),
	      false);

  bool is_download = false;
  if (source->path == NULL && binary != NULL && file[0] == '/'
      && object->build_id != NULL && !object->id_is_made)
    {
      try_path (&hunt,
		debuginfod_fetch (&binary->table->debuginfod,
				  DEBUGINFOD_SOURCE, object->build_id, file),
		true);
      is_download = source->path != NULL;
    }
  try_path (&hunt, hunt.newer, true);

  /* Python calls code without a file <string> or the like.  */
  struct stat status;
  if (source->path == NULL
      && (object->kind != OBJECT_PYTHON || file[0] != '<'))
    source->lack = describe_lack (&hunt, file);
  else if (source->path != NULL && !is_download && hunt.built != NULL
	   && stat (source->path, &status) == 0
	   && is_newer (&status.st_mtim, hunt.built))
    warn_newer (source, subject);
  free (hunt.refused);
}

bool
source_check_folders (const struct output_options *options,
		      struct failure *why)
{
  struct stat status;
  if (options->kernel_dir != NULL && stat (options->kernel_dir, &status) != 0)
    return fail (why, errno, _ ("cannot use '%s' for --kernel-dir"),
		 options->kernel_dir);
  VECTOR_FOREACH (folder, &options->source_dirs)
    {
      int error = stat (*folder, &status) != 0 ? errno
		  : S_ISDIR (status.st_mode)   ? 0
					       : ENOTDIR;
      if (error != 0)
	return fail (why, error, _ ("cannot use '%s' for --source-dir"),
		     *folder);
    }
  return true;
}

struct source *
source_find (struct sources *sources, const struct subject *subject,
	     const char *file, const char *folder)
{
  AUTO_FREE char *key = xasprintf ("%p%s", (const void *) subject, file);
  uint32_t index = intern_number (&sources->keys, key);
  if (index == sources->all.count)
    {
      struct source *source = xcalloc (1, sizeof *source);
      VECTOR_PUSH (&sources->all, source);
      hunt_source (source, sources, subject, file, folder);
    }
  return sources->all.items[index];
}

void
source_explain (struct source *source)
{
  if (source->lack != NULL)
    log_warning ("%s", source->lack);
  free (source->lack);
  source->lack = NULL;
}

void
source_clear (struct sources *sources)
{
  for (size_t i = 0; i < sources->all.count; i++)
    {
      AUTO_FREE struct source *source = sources->all.items[i];
      free (source->path);
      free (source->lack);
      free (source->text);
      free (source->starts.items);
    }
  free (sources->all.items);
  intern_clear (&sources->keys);
}

/* Return line NUMBER, which exists, and set *LENGTH to that without the white
   space at its end.  */
static const char *
line_text (const struct source *source, uint32_t number, size_t *length)
{
  const uint32_t *start = &source->starts.items[number - 1];
  const char *text = source->text + start[0];
  *length = start[1] - start[0];
  while (*length != 0 && text[*length - 1] != '\0'
	 && strchr (" \t\r\n", text[*length - 1]) != NULL)
    --*length;
  return text;
}

static size_t
indentation (const char *text)
{
  size_t column = 0;
  for (; *text == ' ' || *text == '\t'; text++)
    column += *text == ' ' ? 1 : TAB_WIDTH - column % TAB_WIDTH;
  return column;
}

uint32_t
source_function_end (const struct source *source, uint32_t first,
		     uint32_t last)
{
  size_t length;
  if (first == 0 || first >= last || last > source_line_count (source))
    return last;
  size_t outermost = indentation (line_text (source, first, &length));
  for (uint32_t number = last;
       number <= source_line_count (source) && number - last <= TAIL_LIMIT;
       number++)
    {
      const char *text = line_text (source, number, &length);
      if (length != 0 && indentation (text) <= outermost)
	return text[strspn (text, " \t")] == '}' ? number : last;
    }
  return last;
}

/* Print the LENGTH bytes of TEXT, which a NUL follows.  */
static void
print_safely (FILE *stream, const char *text, size_t length)
{
  size_t column = 0;
  for (size_t at = 0;; at++)
    {
      size_t safe = text_safe_length (text + at);
      fwrite (text + at, 1, safe, stream);
      for (; safe != 0; safe--)
	column += (text[at++] & 0xc0) != 0x80;
      if (at == length)
	return;
      if (text[at] == '\t')
	{
	  fprintf (stream, "%*s", (int) (TAB_WIDTH - column % TAB_WIDTH), "");
	  column = 0;
	}
      else
	{
	  fprintf (stream, "\\x%02x", (unsigned char) text[at]);
	  column++;
	}
    }
}

void
source_print (FILE *stream, struct source *source, uint32_t number)
{
  if (source->path == NULL)
    return;
  if (number > source_line_count (source))
    {
      fputs (_ ("(past the end of the file)"), stream);
      if (!source->was_called_short)
	log_warning (_ ("source file '%s' has no line %" PRIu32
			", so it is not the one that was compiled; give that "
			"with --source-dir"),
		     source->path, number);
      source->was_called_short = true;
      return;
    }

  size_t length;
  const char *text = line_text (source, number, &length);
  size_t shown = MIN (length, SOURCE_LINE_LIMIT);
  for (int i = 0; i < 3 && shown < length && (text[shown] & 0xc0) == 0x80; i++)
    shown--;
  char copy[SOURCE_LINE_LIMIT + 1] = "";
  memcpy (copy, text, shown);
  print_safely (stream, copy, shown);
  if (shown < length)
    fprintf (stream,
	     ngettext ("... (%zu more byte)", "... (%zu more bytes)",
		       length - shown),
	     length - shown);
}
