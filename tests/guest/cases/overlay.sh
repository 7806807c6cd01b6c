# shellcheck shell=bash
# On overlayfs this kernel reports another device than stat does.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

record() {
  mkdir -p /tmp/o/{upper,work,merged}
  mount -t overlay -o lowerdir=/programs,upperdir=/tmp/o/upper,workdir=/tmp/o/work overlay /tmp/o/merged
  sample with-id -- /tmp/o/merged/known 0.2
  sample without-id -- /tmp/o/merged/known-no-id 0.2

  # With layers on two file systems and xino, it reports another inode too.
  mkdir /tmp/x
  mount -t tmpfs none /tmp/x
  mkdir /tmp/x/{upper,work,merged}
  mount -t overlay -o xino=on,lowerdir=/programs,upperdir=/tmp/x/upper,workdir=/tmp/x/work overlay /tmp/x/merged
  stat -c %i /tmp/x/merged/known-no-id >inode
  sample xino -- /tmp/x/merged/known-no-id 0.2
}

verify() {
  has inode '^[0-9]{11}'
  for name in with-id without-id xino; do
    ran $name
    has_known_shares $name
  done
}
