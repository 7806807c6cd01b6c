/* The schemes of linkage names that libiberty does not know.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/mangling.h"

#include "util/alloc.h"
#include "util/buffer.h"
#include "util/text.h"

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Fortran's names are written in lower case, so capitals can part them.  */
#define FORTRAN_LETTERS LOWER DIGITS "_$"

static bool
is_among (char byte, const char *set)
{
  return byte != '\0' && strchr (set, byte) != NULL;
}

/* Add the LENGTH bytes of PART to TEXT, after SEPARATOR unless they come first.  */
static void
add_part (struct buffer *text, const char *separator, const char *part,
	  size_t length)
{
  if (text->size != 0)
    buffer_add (text, separator, strlen (separator));
  buffer_add (text, part, length);
}

static char *
copy_of (const struct buffer *text)
{
  return text->size != 0 ? xstrndup ((char *) text->data, text->size) : NULL;
}

/* __MODULE_MOD_PROCEDURE, with .SUBMODULE after the module if it has that.  XL
   Fortran writes _NMOD_.  */
static char *
from_gfortran (const char *name)
{
  AUTO_FREE struct buffer text = { 0 };
  const char *at = name + 1;
  do
    {
      size_t length = strspn (++at, FORTRAN_LETTERS);
      if (length == 0 || !is_among (*at, LOWER))
	return NULL;
      add_part (&text, "::", at, length);
      at += length;
    }
  while (*at == '.');

  at += *at == 'N';
  if (text.data[text.size - 1] != '_' || !startswith (at, "MOD_")
      || !is_among (at[4], LOWER "_"))
    return NULL;
  text.size--;
  add_part (&text, "::", at + 4, strlen (at + 4));
  return copy_of (&text);
}

/* _Q, the scopes, and P before the procedure.  M, S and F come before a module, a
   submodule and a host, which has no name if it is the main program.  */
static char *
from_flang (const char *name)
{
  AUTO_FREE struct buffer text = { 0 };
  for (const char *at = name + 2; is_among (*at, "MSFP");)
    {
      char kind = *at++;
      size_t length = strspn (at, FORTRAN_LETTERS);
      if (kind == 'F' && length == 0)
	continue;
      if (!is_among (*at, LOWER "_"))
	break;
      if (kind == 'P' && (at[length] == '\0' || at[length] == '.'))
	{
	  add_part (&text, "::", at, strlen (at));
	  return copy_of (&text);
	}
      add_part (&text, "::", at, length);
      at += length;
    }
  return NULL;
}

char *
mangling_fortran (const char *name)
{
  if (startswith (name, "__"))
    return from_gfortran (name);
  return startswith (name, "_Q") ? from_flang (name) : NULL;
}

/* Return the byte that the two hex digits at TEXT stand for, or zero.  */
static char
hex_byte (const char *text)
{
  if (!is_among (text[0], DIGITS "abcdef")
      || !is_among (text[1], DIGITS "abcdef"))
    return '\0';
  return (char) strtoul ((char[]){ text[0], text[1], '\0' }, NULL, 16);
}

/* Return the length of NAME without the _NUMBER at its end, if any.  */
static size_t
unnumbered_length (const char *name)
{
  const char *last = strrchr (name, '_');
  return last != NULL && last != name && last[1] != '\0'
		 && last[1 + strspn (last + 1, DIGITS)] == '\0'
	     ? (size_t) (last - name)
	     : strlen (name);
}

/* Return what parts the function from the modules in NAME, or NULL.  Version 5 has a
   dot or a dollar.  Version 4 has two underscores, which also stand before each inner
   module, and modules alone start with a capital, unless they are functors.  */
static const char *
ocaml_separator (const char *name)
{
  const char *dot = strchr (name, '.');
  if (dot != NULL)
    return dot;
  const char *module = name;
  for (const char *at = name; (at = strstr (at, "__")) != NULL; at++)
    if (is_among (at[2], UPPER))
      module = at + 2;
  const char *bars = strstr (module, "__");
  const char *dollar = strchr (module, '$');
  if (dollar != NULL && (bars == NULL || dollar < bars)
      && !startswith (dollar, "$27"))
    return dollar;
  return bars ?: module != name ? module - 2 : NULL;
}

/* Add the LENGTH bytes of PART to TEXT.  ESCAPE and two hex digits stand for a byte
   that a name in C cannot have, and two underscores for a dot before a module.  */
static void
add_unescaped (struct buffer *text, const char *part, size_t length,
	       const char *escape)
{
  for (const char *at = part; at < part + length;)
    {
      char byte = '\0';
      size_t size = strlen (escape) + 2;
      if (startswith (at, escape))
	byte = hex_byte (at + strlen (escape));
      else if (startswith (at, "__") && at + 2 < part + length
	       && is_among (at[2], UPPER))
	{
	  byte = '.';
	  size = 2;
	}
      buffer_add (text, byte != '\0' ? &byte : at, 1);
      at += byte != '\0' ? size : 1;
    }
}

char *
mangling_ocaml (const char *name, bool with_number)
{
  if (!startswith (name, "caml") || !is_among (name[4], UPPER))
    return NULL;
  const char *modules = name + 4;
  const char *separator = ocaml_separator (modules);
  if (separator == NULL)
    return NULL;
  const char *function = separator + (*separator == '_' ? 2 : 1);
  size_t length = unnumbered_length (function);
  if (length == 0)
    return NULL;
  if (with_number || (length == 3 && startswith (function, "fun")))
    length = strlen (function);

  const char *escape = *separator == '$' ? "$$" : "$";
  AUTO_FREE struct buffer text = { 0 };
  add_unescaped (&text, modules, (size_t) (separator - modules), escape);
  buffer_add (&text, ".", 1);
  add_unescaped (&text, function, length, escape);
  return copy_of (&text);
}

char *
mangling_ada_scopes (const char *name)
{
  AUTO_FREE struct buffer text = { 0 };
  for (const char *end; (end = strstr (name, "__")) != NULL; name = end + 2)
    add_part (&text, ".", name, (size_t) (end - name));
  add_part (&text, ".", name, strlen (name));
  return copy_of (&text);
}

/* UNIT, $_$ and the scopes if there are any, _$$_ and the routine.  A dollar comes
   before the type of each parameter, and two before that of the result.  */
char *
mangling_pascal (const char *name, bool with_parameters)
{
  const char *routine = strstr (name, "_$$_");
  if (routine == NULL || !is_among (name[0], UPPER)
      || name[strspn (name, UPPER DIGITS "_.")] != '$')
    return NULL;

  AUTO_FREE struct buffer text = { 0 };
  AUTO_FREE char *scopes = xstrndup (name, (size_t) (routine - name));
  for (char *at = scopes + (startswith (name, "P$") ? 2 : 0); *at != '\0';)
    {
      char *next = text.size == 0 ? strstr (at, "$_$") : strstr (at, "_$_");
      if (next != NULL)
	*next = '\0';
      add_part (&text, ".", at, strcspn (at, "$"));
      at = next != NULL ? next + 3 : at + strlen (at);
    }

  routine += strlen ("_$$_");
  size_t length
      = strcspn (routine + (*routine == '$'), "$") + (*routine == '$');
  if (length == 0 || text.size == 0)
    return NULL;
  add_part (&text, ".", routine, length);
  if (with_parameters)
    {
      const char *separator = "(";
      for (const char *at = routine + length;
	   at[0] == '$' && (length = strcspn (at + 1, "$")) != 0;
	   at += 1 + length, separator = ", ")
	add_part (&text, separator, at + 1, length);
      add_part (&text, separator[0] == '(' ? "(" : "", ")", 1);
    }
  return copy_of (&text);
}
