/* Turning linkage names into names for people.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/demangle.h"

#include <setjmp.h>

#define HAVE_DECL_BASENAME 1
#if HAVE_LIBIBERTY_DEMANGLE_H
# include <libiberty/demangle.h>
#elif HAVE_DEMANGLE_H
# include <demangle.h>
#endif

#include "util/text.h"

/* libiberty.h declares these differently from util/alloc.h.  */
#if !HAVE_LIBIBERTY_DEMANGLE_H && !HAVE_DEMANGLE_H
# include "util/alloc.h"

char *
demangle (const char *name, bool with_parameters UNUSED)
{
  return xstrdup (name);
}
#else

/* The demangler's stack grows with the square of its input, and its output
   can double with every few bytes.  */
# define INPUT_LIMIT 2048
# define OUTPUT_LIMIT 16384

struct sink
{
  jmp_buf full;
  size_t size;
  char text[OUTPUT_LIMIT + sizeof "..."];
};

static void
append (const char *text, size_t size, void *context)
{
  struct sink *sink = context;
  if (size > OUTPUT_LIMIT - sink->size)
    longjmp (sink->full, 1);
  memcpy (sink->text + sink->size, text, size);
  sink->size += size;
}

static bool
fill (struct sink *sink, const char *name, int options)
{
  if (setjmp (sink->full) != 0)
    {
      memcpy (sink->text + sink->size, "...", sizeof "...");
      return true;
    }

  /* Rust's older scheme is also valid C++, so Rust comes first.  */
  sink->size = 0;
  if (rust_demangle_callback (name, options, append, sink) == 0)
    {
      sink->size = 0;
      if (strlen (name) > INPUT_LIMIT
	  || cplus_demangle_v3_callback (name, options | DMGL_NO_RECURSE_LIMIT,
					 append, sink)
		 == 0)
	return false;
    }
  sink->text[sink->size] = '\0';
  return true;
}

char *
demangle (const char *name, bool with_parameters)
{
  struct sink sink;
  return xstrdup (
      demangle_is_mangled (name)
	      && fill (&sink, name,
		       with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI)
	  ? sink.text
	  : name);
}
#endif

bool
demangle_is_mangled (const char *name)
{
  return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

size_t
demangle_unversioned_length (const char *name)
{
  size_t length = strcspn (name, "@");
  return length ?: strlen (name);
}

/* Return whether TEXT, up to END, is one clone suffix after another.  */
static bool
is_clone_suffix (const char *text, const char *end)
{
  static const char *const words[]
      = { "cold", "part",	"isra",	  "constprop", "lto_priv",
	  "llvm", "localalias", "__uniq", "clone",     "specialized" };
  for (bool is_first = true; text < end; is_first = false)
    {
      text++;
      size_t length = strcspn (text, ".@");
      bool is_number
	  = length != 0 && strspn (text, "0123456789ABCDEF") == length;
      if ((is_first || !is_number)
	  && text_find_word (text, length, words, COUNT_OF (words))
		 == COUNT_OF (words))
	return false;
      text += length;
    }
  return true;
}

size_t
demangle_base_length (const char *name)
{
  /* Few suffixes are ever chained, and the bound keeps this linear.  */
  size_t length = demangle_unversioned_length (name);
  for (size_t at = length > 256 ? length - 256 : 1; at < length; at++)
    if (name[at] == '.' && is_clone_suffix (name + at, name + length))
      return at;
  return length;
}
