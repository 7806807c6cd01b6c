/* The names of the files in a gmon folder.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/name.h"

/* Return what follows the number at TEXT, or NULL if there is none.  */
static const char *
take_number (const char *text, uint32_t *number)
{
  size_t digits = strspn (text, "0123456789");
  if (digits == 0 || digits > 9)
    return NULL;
  *number = (uint32_t) strtoul (text, NULL, 10);
  return text + digits;
}

bool
gmon_name_number (const char *text, uint32_t *number)
{
  uint32_t value;
  const char *end = take_number (text, &value);
  if (end == NULL || *end != '\0')
    return false;
  *number = value;
  return true;
}

bool
gmon_name_parse (const char *text, struct gmon_name *name)
{
  *name = (struct gmon_name){ .extension = "" };
  if (!startswith (text, "gmon."))
    return false;
  const char *id = text + 5;
  size_t length = strspn (id, "0123456789abcdef");
  if (length == 0 || length % 2 != 0 || length > NAME_MAX)
    return false;

  const char *at = id + length;
  if (startswith (at, ".pid-"))
    at = take_number (at + 5, &name->pid);
  if (at != NULL && at[0] == '.' && at[1] >= '0' && at[1] <= '9')
    at = take_number (at + 1, &name->number);
  if (at == NULL || at[0] != '.' || strchr (at + 1, '.') != NULL)
    return false;
  memcpy (name->build_id, id, length);
  name->extension = ++at;
  name->is_companion = strcmp (at, "json") == 0 || strcmp (at, "exe") == 0
		       || strcmp (at, "syms") == 0;
  return true;
}

struct gmon_name_text
gmon_name_format (const char *build_id, uint32_t pid, uint32_t number,
		  const char *extension)
{
  char process[20] = "";
  char serial[20] = "";
  if (pid != 0)
    snprintf (process, sizeof process, ".pid-%" PRIu32, pid);
  if (number != 0)
    snprintf (serial, sizeof serial, ".%" PRIu32, number);
  struct gmon_name_text name;
  snprintf (name.text, sizeof name.text, "gmon.%.*s%s%s.%s", NAME_MAX,
	    build_id, process, serial, extension);
  return name;
}
