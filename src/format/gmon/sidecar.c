/* Reading the JSON file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/sidecar.h"

#include <iconv.h>
#include <json-c/json.h>

#include "profile/rank.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/hash.h"

#define SIZE_LIMIT_MIB 4
#define DEPTH_LIMIT 256

static json_object *
member (json_object *root, const char *key, json_type type)
{
  json_object *value = json_object_object_get (root, key);
  return json_object_is_type (value, type) ? value : NULL;
}

static const char *
get_text (json_object *root, const char *key)
{
  return json_object_get_string (member (root, key, json_type_string));
}

static bool
get_flag (json_object *root, const char *key)
{
  return json_object_get_boolean (member (root, key, json_type_boolean));
}

/* Return the number at KEY times SCALE.  Some tools rewrite 1000 as 1e3.  */
static uint64_t
get_scaled (json_object *root, const char *key, uint64_t scale)
{
  int64_t whole = json_object_get_int64 (member (root, key, json_type_int));
  if (whole > 0)
    return (uint64_t) whole <= INT64_MAX / scale ? whole * scale : 0;
  double value = json_object_get_double (member (root, key, json_type_double))
		     * (double) scale
		 + 0.5;
  return value >= 1 && value < 9e18 ? (uint64_t) value : 0;
}

static uint64_t
get_number (json_object *root, const char *key)
{
  return get_scaled (root, key, 1);
}

static void
read_run (json_object *root, struct sidecar *sidecar)
{
  struct profile_run *run = &sidecar->run;
  const char *start = get_text (root, "start");
  struct tm parts = { 0 };
  if (start != NULL && strptime (start, "%Y-%m-%dT%H:%M:%S", &parts) != NULL
      && timegm (&parts) > 0)
    run->start_ns = (uint64_t) timegm (&parts) * NS_PER_SECOND;
  run->duration_ns = get_scaled (root, "duration", NS_PER_SECOND);
  run->max_frames = (uint32_t) get_number (root, "maxframes");
  run->received = get_number (root, "run-received");
  run->lost = get_number (root, "run-lost");
  run->skipped = get_number (root, "run-skipped");
  run->throttled_ns = get_scaled (root, "run-throttled", NS_PER_SECOND);
  run->paused_ns = get_scaled (root, "run-paused", NS_PER_SECOND);
  if (member (root, "rank", json_type_int) != NULL
      || member (root, "rank", json_type_double) != NULL)
    run->rank = rank_of (get_number (root, "rank"));

  const char *id = get_text (root, "run-id");
  sidecar->has_run_id = id != NULL;
  uint64_t key[] = { run->start_ns, run->duration_ns, run->received,
		     (uint32_t) run->rank };
  sidecar->run_key
      = id != NULL ? hash_text (id, 0) : hash_bytes (key, sizeof key, 1);
}

static void
read_members (json_object *root, struct sidecar *sidecar)
{
  const char *arcs = get_text (root, "arcs");
  sidecar->build_id = get_text (root, "buildid");
  sidecar->path = get_text (root, "mainfile");
  sidecar->id_is_made = get_flag (root, "buildid-from-contents");
  sidecar->is_program = get_flag (root, "program");
  sidecar->machine = (uint16_t) get_number (root, "elf-machine");
  sidecar->word_size = (uint8_t) get_number (root, "word-size");
  sidecar->pid = (uint32_t) get_number (root, "pid");
  sidecar->version = get_number (root, "format-version");
  sidecar->event = (struct metric){
    .name = get_text (root, "event"),
    .given = get_text (root, "libpfm-event"),
    .decoded = get_text (root, "libpfm-event-decoded"),
    .unit_name = get_text (root, "event-unit"),
    .period = get_number (root, "period"),
    .frequency = get_number (root, "frequency"),
  };
  sidecar->unit = get_number (root, "events-per-count");
  sidecar->samples = get_number (root, "samples");
  sidecar->weight = get_number (root, "total-events");
  sidecar->has_calls = arcs != NULL && strcmp (arcs, "calls") == 0;
  read_run (root, sidecar);
}

/* Make TEXT UTF-8 if it is marked as UTF-16, as Windows' shell saves it.  */
static void
recode (struct buffer *text)
{
  if (text->size < 2
      || (memcmp (text->data, "\xff\xfe", 2) != 0
	  && memcmp (text->data, "\xfe\xff", 2) != 0))
    return;
  iconv_t converter = iconv_open ("UTF-8", "UTF-16");
  if ((intptr_t) converter == -1)
    return;
  size_t room = 2 * text->size;
  char *result = xcalloc (room + 1, 1);
  char *in = (char *) text->data;
  char *out = result;
  iconv (converter, &in, &text->size, &out, &room);
  iconv_close (converter);
  free (text->data);
  *text = (struct buffer){ .data = (unsigned char *) result,
			   .size = (size_t) (out - result) };
}

static bool
parse (const char *path, struct buffer *text, struct sidecar *sidecar,
       struct failure *why)
{
  recode (text);
  const char *start = (const char *) text->data;
  size_t mark = strncmp (start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  json_tokener *tokener = alloc_checked (json_tokener_new_ex (DEPTH_LIMIT));
  sidecar->root = json_tokener_parse_ex (tokener, start + mark,
					 (int) (text->size - mark + 1));
  /* json_tokener_get_parse_end is newer than the json-c of RHEL 8.  */
  size_t end = mark + (size_t) tokener->char_offset;
  json_tokener_free (tokener);
  if (!json_object_is_type (sidecar->root, json_type_object))
    return fail (why, 0,
		 _ ("'%s', offset %zu: not a whole JSON object; copy the file "
		    "again, or remove it"),
		 path, MIN (end, text->size));

  read_members (sidecar->root, sidecar);
  return sidecar->version <= GMON_FORMAT_VERSION
	 || fail (why, 0,
		  _ ("'%s' has format version %" PRIu64
		     "; read it with a newer eu-stackprof"),
		  path, sidecar->version);
}

bool
sidecar_read (const char *path, struct sidecar *sidecar, struct failure *why)
{
  *sidecar = (struct sidecar){ .run.rank = RANK_NONE };
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, path, 0, NULL);
  if (fd < 0 && (errno == ENOENT || errno == ENAMETOOLONG))
    return true;
  if (fd < 0 && errno == EINVAL)
    return fail (why, 0, _ ("'%s' is not a regular file; remove it"), path);

  AUTO_FREE struct buffer text = { 0 };
  if (fd >= 0 && file_read_all (fd, SIZE_LIMIT_MIB << 20, &text))
    return parse (path, &text, sidecar, why);
  if (errno == EFBIG)
    return fail (why, 0,
		 _ ("'%s' is larger than the %u MiB that the description of a "
		    "gmon file may have; remove it"),
		 path, SIZE_LIMIT_MIB);
  return fail (why, errno, _ ("cannot read '%s'"), path);
}

void
sidecar_end (struct sidecar *sidecar)
{
  json_object_put (sidecar->root);
}
