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

#include "elf/mangling.h"
#include "util/deadline.h"
#include "util/text.h"

/* libiberty.h declares these differently from util/alloc.h.  */
#if !HAVE_LIBIBERTY_DEMANGLE_H && !HAVE_DEMANGLE_H
# include "util/alloc.h"

static char *
from_itanium (const char *name UNUSED, bool with_parameters UNUSED,
	      bool is_java UNUSED)
{
  return NULL;
}

static char *
from_d (const char *name UNUSED, bool with_parameters UNUSED)
{
  return NULL;
}

static char *
from_gnat (const char *name UNUSED)
{
  return NULL;
}
#else

/* The demangler's stack grows with the square of its input, and its output
   can double with every few bytes.  */
# define INPUT_LIMIT 2048
# define OUTPUT_LIMIT 16384

/* That for D has no sink, and its time can double with every few bytes too.  Real
   names take a thousandth of this.  */
# define D_MILLISECONDS 50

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

/* This and the other functions for one scheme return NULL if NAME is not of
   it.  */
static char *
from_itanium (const char *name, bool with_parameters, bool is_java)
{
  struct sink sink;
  int options = DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0)
		| (is_java ? DMGL_JAVA | DMGL_RET_DROP : 0);
  return demangle_is_mangled (name) && fill (&sink, name, options)
	     ? xstrdup (sink.text)
	     : NULL;
}

/* Take from TEXT its last list of parameters, and the qualifiers after that.  */
static void
drop_parameters (char *text)
{
  char *at = strrchr (text, ')');
  if (at == NULL || (at[1] != '\0' && at[1] != ' '))
    return;
  for (size_t depth = 1; depth != 0 && at != text;)
    {
      at--;
      depth += (size_t) ((*at == ')') - (*at == '('));
    }
  if (at != text && at[-1] != '!')
    *at = '\0';
}

/* A parameter's "return" may come before its "scope", which libiberty
   knows only the other way round.  */
static char *
parse_d (char *name)
{
  char *text = dlang_demangle (name, DMGL_DLANG);
  if (text != NULL || strstr (name, "NkM") == NULL)
    return text;
  for (char *at = name; (at = strstr (at, "NkM")) != NULL;)
    at = mempcpy (at, "MNk", 3);
  return dlang_demangle (name, DMGL_DLANG);
}

static char *
from_d (const char *name, bool with_parameters)
{
  /* A thunk has _DTi and an offset before the name of its target.  */
  bool is_thunk = startswith (name, "_DTi");
  if (is_thunk)
    name += 4 + strspn (name + 4, "0123456789");
  if (!startswith (name, "_D") || strlen (name) > INPUT_LIMIT)
    return NULL;

  char *text = deadline_parse (parse_d, name, D_MILLISECONDS);
  if (text != NULL && !with_parameters)
    drop_parameters (text);
  if (text != NULL && strlen (text) > OUTPUT_LIMIT + strlen ("..."))
    memcpy (text + OUTPUT_LIMIT, "...", sizeof "...");
  if (text == NULL || !is_thunk)
    return text;
  char *thunk = xstrdup ("thunk");
  text_append (&thunk, " to ", text);
  return thunk;
}

static char *
from_gnat (const char *name)
{
  /* The demangler's buffer has room for one attribute such as 'Output, whose
     code starts with S, or one operation such as .Finalize, with D.  */
  const char *code = strpbrk (name, "SD");
  if (code != NULL && strpbrk (code + 1, "SD") != NULL)
    return NULL;
  char *text = ada_demangle (name, DMGL_GNAT);
  if (text[0] != '<')
    return text;
  free (text);
  return NULL;
}
#endif

/* An overloaded subprogram ends in __NUMBER, and a nested one in .NUMBER.  Those that
   the compiler makes have suffixes that libiberty may not know, and keep them.  */
static char *
from_ada (const char *name, bool with_number)
{
  const char *tail = name + strlen (name);
  while (tail != name && strchr ("0123456789_.", tail[-1]) != NULL)
    tail--;
  const char *number = strstr (tail, "__") ?: strchrnul (tail, '.');

  char *bare = xstrdup (name);
  bare[number - name] = '\0';
  char *text = from_gnat (bare) ?: mangling_ada_scopes (bare);
  free (bare);
  if (with_number && text != NULL && *number != '\0')
    text_append (&text, "#", xstrdup (number + strspn (number, "_.")));
  return text;
}

/* Return whether NAME is that of a method of gcj's, in which J marks a return type
   after the nested name.  */
static bool
is_java (const char *name)
{
  if (!startswith (name, "_ZN"))
    return false;
  char *at = (char *) name + 3;
  while (isdigit ((unsigned char) *at))
    {
      size_t length = strtoul (at, &at, 10);
      at += strnlen (at, length);
    }
  return startswith (at, "EJ");
}

static char *
from_scheme (enum demangle_scheme scheme, const char *name, bool in_full)
{
  if (scheme == DEMANGLE_ADA)
    return from_ada (name, in_full);
  if (scheme == DEMANGLE_OCAML)
    return mangling_ocaml (name, in_full);
  if (startswith (name, MANGLING_FLANG_BARE))
    return scheme == DEMANGLE_FLANG ? mangling_fortran (name) : NULL;
  return from_itanium (name, in_full, is_java (name))
	     ?: from_d (name, in_full)
		    ?: mangling_fortran (name) ?: mangling_pascal (name, in_full);
}

char *
demangle (const char *name, bool with_parameters)
{
  return from_scheme (DEMANGLE_EVIDENT, name, with_parameters)
	     ?: xstrdup (name);
}

char *
demangle_as (enum demangle_scheme scheme, const char *name)
{
  return from_scheme (scheme, name, false) ?: xstrdup (name);
}

char *
demangle_in_full (const char *name, const char *shown)
{
  for (enum demangle_scheme scheme = DEMANGLE_ADA;
       scheme <= DEMANGLE_FLANG && strcmp (name, shown) != 0; scheme++)
    {
      char *brief = from_scheme (scheme, name, false);
      bool is_it = brief != NULL && strcmp (brief, shown) == 0;
      free (brief);
      if (is_it)
	return from_scheme (scheme, name, true);
    }
  return demangle (name, true);
}

char *
demangle_as_cxx (const char *name, bool with_parameters)
{
  return from_itanium (name, with_parameters, false) ?: xstrdup (name);
}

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
