# shellcheck shell=bash
# On overlayfs this kernel reports another device than stat does.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  mkdir -p /tmp/o/{upper,work,merged}
  mount -t overlay -o lowerdir=/programs,upperdir=/tmp/o/upper,workdir=/tmp/o/work overlay /tmp/o/merged
  sample with-id -- /tmp/o/merged/known 0.2
  sample without-id -- /tmp/o/merged/known-no-id 0.2
}

verify() {
  for name in with-id without-id; do
    ran $name
    has_known_shares $name
  done
}
