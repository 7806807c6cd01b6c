/* Gathering the tables of a pprof file, and looking things up in them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/reader.h"

#include "util/alloc.h"

/* A whole system's profile has some tens of MiB.  An entry counts for more than
   its bytes, since an empty one takes memory too.  */
#define TABLES_LIMIT ((uint64_t) 512 << 20)
#define ENTRY_COST 32

/* More than the nodes of a stack tree, or the addresses of a sum.  */
#define SAMPLE_LIMIT 32000000

/* A small file could use one long name without end.  */
#define STRING_WORK_LIMIT ((uint64_t) 8 << 30)

bool
pprof_require (struct pprof_reader *reader, bool is_sound, const char *cause)
{
  if (!is_sound && !reader->has_failed)
    pprof_stream_damaged (reader->name, gettext (cause), reader->why);
  reader->has_failed |= !is_sound;
  return !reader->has_failed;
}

static void
refuse_size (struct pprof_reader *reader)
{
  pprof_refuse (reader,
		_ ("'%s' has more names and addresses than can be read, over "
		   "512 MiB; keep a part with 'pprof -proto -focus'"),
		reader->name);
}

static void
add_string (struct pprof_reader *reader, struct cursor bytes, bool is_raw)
{
  if (is_raw && reader->strings.count > 1)
    reader->strings.count--;
  else if (is_raw)
    return;
  AUTO_FREE char *text = xstrndup ((const char *) bytes.data, bytes.size);
  VECTOR_ADD (&reader->strings, profile_string (reader->profile, text),
	      bytes.size);
}

static bool
is_message (uint32_t number)
{
  return number <= PPROF_STRING || number == PPROF_PERIOD_TYPE;
}

static bool
is_number (uint32_t number)
{
  return number == PPROF_DROP_FRAMES || number == PPROF_KEEP_FRAMES
	 || number == PPROF_TIME || number == PPROF_DURATION
	 || number == PPROF_PERIOD || number == PPROF_DEFAULT_TYPE;
}

static void
keep (struct pprof_reader *reader, const struct protobuf_field *field)
{
  size_t slot = pprof_slot (field->number);
  struct buffer *table = &reader->tables[slot];
  if (field->type != PROTOBUF_BYTES && field->number == PPROF_COMMENT)
    protobuf_put_varint (table, field->value);
  else if (field->type != PROTOBUF_BYTES)
    reader->top.slots[slot] = field->value;
  else if (field->number == PPROF_STRING || field->number == PPROF_RAW_STRING)
    add_string (reader, field->bytes, field->number == PPROF_RAW_STRING);
  else
    {
      /* These are just numbers, packed or not.  */
      if (field->number != PPROF_COMMENT && field->number != PPROF_MOMENTS)
	protobuf_put_varint (table, field->bytes.size);
      buffer_add (table, field->bytes.data, field->bytes.size);
    }
}

/* Refuse at once what would else be refused only after all has been inflated.  FIELD
   is the sample of this NUMBER.  */
static void
check_sample (struct pprof_reader *reader, const struct protobuf_field *field,
	      uint64_t number)
{
  pprof_require (reader, field->bytes.size != 0,
		 N_ ("a sample has the wrong number of values"));
  if (number > SAMPLE_LIMIT)
    pprof_refuse (reader,
		  _ ("'%s' has more than the %u stacks that can be read; save "
		     "shorter runs"),
		  reader->name, SAMPLE_LIMIT);
}

void
pprof_gather (struct pprof_reader *reader, struct pprof_stream *stream)
{
  uint64_t cost = 0;
  uint64_t samples = 0;
  struct protobuf_field field;
  while (!reader->has_failed
	 && pprof_stream_next (stream, &field, reader->why))
    {
      pprof_require (reader,
		     field.type == PROTOBUF_BYTES ? !is_number (field.number)
						  : !is_message (field.number),
		     N_ ("a field has the wrong type"));
      if (field.number == PPROF_SAMPLE)
	{
	  check_sample (reader, &field, ++samples);
	  continue;
	}
      cost += ENTRY_COST + field.bytes.size;
      if (cost > TABLES_LIMIT)
	refuse_size (reader);
      else if (pprof_slot (field.number) != 0)
	keep (reader, &field);
    }
  reader->has_failed |= stream->has_failed;
  pprof_require (
      reader, reader->strings.count != 0 && reader->strings.items[0].size == 0,
      N_ ("its table of strings is missing"));
}

void
pprof_reader_clear (struct pprof_reader *reader)
{
  for (size_t i = 0; i < COUNT_OF (reader->tables); i++)
    free (reader->tables[i].data);
  free (reader->strings.items);
  map_clear (&reader->locations);
  free (reader->cuts);
}

static bool
decode (struct pprof_message *message, struct cursor bytes, uint32_t last)
{
  *message = (struct pprof_message){ message->reader, bytes,
				     .rest = message->rest };
  struct protobuf_field field;
  while (protobuf_next (&bytes, &field))
    if (field.type != PROTOBUF_BYTES)
      message->slots[pprof_slot (field.number)] = field.value;
    else
      pprof_require (message->reader, field.number > last,
		     N_ ("a field has the wrong type"));
  return pprof_require (message->reader, !bytes.failed,
			N_ ("a field is malformed"));
}

struct pprof_message
pprof_table (struct pprof_reader *reader, uint32_t field)
{
  const struct buffer *table = &reader->tables[pprof_slot (field)];
  return (struct pprof_message){
    reader, .rest = cursor_over (table->data, table->size, false)
  };
}

bool
pprof_next (struct pprof_message *message, uint32_t last)
{
  if (cursor_left (&message->rest) == 0)
    return false;
  size_t size = (size_t) cursor_uleb (&message->rest);
  return decode (message,
		 cursor_over (cursor_take (&message->rest, size), size, false),
		 last);
}

bool
pprof_next_inner (struct pprof_message *inner, uint32_t number, uint32_t last)
{
  struct protobuf_field field;
  while (protobuf_next (&inner->rest, &field))
    if (field.number == number)
      return decode (inner, field.bytes, last);
  return false;
}

const char *
pprof_string (struct pprof_reader *reader, uint64_t index)
{
  if (!pprof_require (reader, index < reader->strings.count,
		      N_ ("it uses a string that it does not have")))
    return "";
  reader->string_work += reader->strings.items[index].size;
  if (reader->string_work > STRING_WORK_LIMIT)
    refuse_size (reader);
  return reader->strings.items[index].text;
}

const char *
pprof_text (const struct pprof_message *message, uint32_t field)
{
  return pprof_string (message->reader, pprof_get (message, field));
}

const char *
pprof_optional (const struct pprof_message *message, uint32_t field)
{
  const char *text = pprof_text (message, field);
  return text[0] != '\0' ? text : NULL;
}
