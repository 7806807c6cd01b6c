#!/bin/bash
# The systemd unit, as installed, is valid, confined and not enabled.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
need systemd-analyze

make -s -C "$build_dir" install-data-local prefix="$work" bindir="$(dirname "$stackprof")" \
  systemdunitdir="$work/units" DESTDIR=
equal 'what is installed' "$(ls units)" eu-stackprof.service
unit=$work/units/eu-stackprof.service
has "$unit" "^ExecStart=$(dirname "$stackprof")/eu-stackprof "

# It only warns of a setting that it does not know.
status_is 0 systemd-analyze verify --man=no "$unit"
lacks err eu-stackprof
status_is 0 systemd-analyze security --offline=yes --threshold=25 "$unit"
lacks "$unit" '^[^#]*CAP_SYS_ADMIN'

# Kernel names need CAP_SYSLOG, which no other setting may take away.
has out 'CapabilityBoundingSet=~CAP_SYSLOG +Service has access to kernel logging'
has "$unit" '^AmbientCapabilities=.*CAP_SYSLOG'
lacks "$unit" '^(ProtectKernelTunables|ProcSubset)='
