/* What the parts of the live view share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_STATE_H
#define TOP_STATE_H 1

#include "profile/select.h"
#include "top/board.h"
#include "top/capture.h"
#include "top/pane.h"
#include "top/terminal.h"

/* The rows above and below those of the board or the pane.  */
#define TOP_HEAD_ROWS 3
#define TOP_FOOT_ROWS 1

enum top_mode
{
  TOP_BOARD,
  TOP_CALLERS,
  TOP_LINES,
  TOP_OUTPUT,
  TOP_HELP
};

/* How a live run is doing.  */
struct top_status
{
  uint64_t elapsed_ns;
  uint64_t lost;
  bool is_sampling;
};

struct top
{
  /* Set by the caller, and borrowed.  The SELECTION needs no filter; its metric changes.  */
  struct output_options options;
  struct selection selection;
  struct binaries *binaries;
  bool is_live;
  struct top_status status;

  struct terminal *terminal;
  struct capture capture;

  /* NULL until there is one.  SELECTED is of WHOLE, through FILTER.  */
  const struct profile *whole;
  const struct profile *selected;
  struct filter filter;
  /* Whether the user wants WHOLE to stay.  */
  bool is_paused;

  enum top_mode mode;
  enum board_kind kind;
  enum board_order order;
  struct board board;
  /* The row in hand and the first that is shown; and whether the former keeps to its thing.  */
  size_t cursor;
  size_t first_row;
  bool is_following;
  /* Unless its NAME is NULL, the one process or thread whose functions are shown, and its board.  */
  struct board_row scope;
  enum board_kind scope_kind;

  /* Outside TOP_BOARD: the text, its first line that is shown, and any function that it is of.  */
  struct pane pane;
  size_t first_line;
  uint32_t function;
};

static inline size_t
top_body_rows (const struct top *top)
{
  return (size_t) MAX (
      terminal_rows (top->terminal) - TOP_HEAD_ROWS - TOP_FOOT_ROWS, 1);
}

#endif
