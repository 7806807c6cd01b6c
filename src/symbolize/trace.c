/* Tracing how the locations of a profile got their names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "symbolize/trace.h"

#include "store/symbols.h"
#include "util/log.h"

static void
trace_symbols (const struct object *object)
{
  if (object->binary == NULL)
    {
      log_trace (TRACE_SYMBOLS, "%s: no file to read symbols from",
		 object->path);
      return;
    }
  const struct symtab *symbols = symbols_of (object->binary);
  log_trace (
      TRACE_SYMBOLS, "%s: %zu symbols, %s", object->path, symbols->all.count,
      symbols->is_complete ? "static ones included" : "exported ones only");
  VECTOR_FOREACH (symbol, &symbols->all)
    log_trace (TRACE_SYMBOLS, "0x%" PRIx64 "-0x%" PRIx64 " %s%s",
	       symbol->vaddr, symbol->vaddr + symbol->size, symbol->name,
	       symbol->kind == SYMBOL_STUB ? "@plt" : "");
  binary_unload (object->binary);
}

void
trace_names (const struct profile *profile)
{
  for (size_t i = 0; log_traces (TRACE_SYMBOLS) && i < profile->objects.count;
       i++)
    if (profile->objects.items[i].kind != OBJECT_MARKS)
      trace_symbols (&profile->objects.items[i]);
  for (uint32_t i = 0;
       log_traces (TRACE_LOOKUPS) && i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      log_trace (TRACE_LOOKUPS, "0x%" PRIx64 " in %s is in %s", at->vaddr,
		 basename (profile->objects.items[at->object].path),
		 profile_function_at (profile, i)->name);
    }
}
