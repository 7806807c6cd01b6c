/* Text that takes the place of the rows: callers, lines, output or help.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/pane.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "report/print_lines.h"
#include "report/print_tree.h"
#include "util/buffer.h"
#include "util/file.h"
#include "util/log.h"
#include "util/text.h"

#define RESULT_LIMIT ((size_t) 16 << 20)
#define LINE_ROWS 500

static void
end_child (struct pane *pane)
{
  if (pane->child > 0 && kill (pane->child, SIGKILL) == 0)
    TEMP_FAILURE_RETRY (waitpid (pane->child, NULL, 0));
  if (pane->result != NULL)
    fclose (pane->result);
  pane->child = 0;
  pane->result = NULL;
}

void
pane_clear (struct pane *pane)
{
  end_child (pane);
  VECTOR_FOREACH (line, &pane->lines)
    free (*line);
  free (pane->lines.items);
  *pane = (struct pane){ 0 };
}

void
pane_set (struct pane *pane, const char *text)
{
  pane_clear (pane);
  AUTO_FREE char *copy = xstrdup (text);
  for (char *tab = copy; (tab = strchr (tab, '\t')) != NULL;)
    *tab = ' ';
  for (char *rest = copy, *line; (line = strsep (&rest, "\n")) != NULL;)
    if (rest != NULL || line[0] != '\0')
      VECTOR_PUSH (&pane->lines, text_escape (line));
}

static void
print_to (FILE *stream, void (*print) (const struct section *, uint32_t),
	  struct section section, uint32_t function, int columns)
{
  struct sheet sheet;
  sheet_begin (&sheet, stream, section.profiles[AFTER]);
  sheet.width = columns;
  section.sheet = &sheet;
  print (&section, function);
}

void
pane_set_callers (struct pane *pane, struct section section, uint32_t function,
		  int columns)
{
  char *text = NULL;
  size_t size;
  FILE *stream = alloc_checked (open_memstream (&text, &size));
  print_to (stream, print_callers_of, section, function, columns);
  fclose (stream);
  pane_set (pane, text);
  free (text);
}

void
pane_start_lines (struct pane *pane, struct section section, uint32_t function,
		  int columns)
{
  pane_set (pane, _ ("Reading debug information..."));
  log_flush ();
  pane->result = tmpfile ();
  pane->child = pane->result != NULL ? fork () : -1;
  if (pane->child < 0)
    pane_set (pane, strerror (errno));
  if (pane->child != 0 || pane->result == NULL)
    return;

  prctl (PR_SET_PDEATHSIG, SIGKILL);
  setpriority (PRIO_PROCESS, 0, MAX (getpriority (PRIO_PROCESS, 0), 0));
  dup2 (fileno (pane->result), STDERR_FILENO);
  section.row_limit = LINE_ROWS;
  print_to (stderr, print_lines_of, section, function, columns);
  log_flush ();
  _exit (EXIT_SUCCESS);
}

bool
pane_collect (struct pane *pane)
{
  if (pane->child == 0 || waitpid (pane->child, NULL, WNOHANG) == 0)
    return false;
  pane->child = 0;
  AUTO_FREE struct buffer text = { 0 };
  lseek (fileno (pane->result), 0, SEEK_SET);
  file_read_all (fileno (pane->result), RESULT_LIMIT, &text);
  buffer_zeros (&text, 1);
  pane_set (pane, (const char *) text.data);
  return true;
}
