# shellcheck shell=bash
# Under systemd, the unit's confinement leaves it all that it needs.
# Copyright (C) 2026 The eu-stackprof authors.
# SPDX-License-Identifier: GPL-3.0-or-later

# serve NAME: start the service, and run another user's private, deleted program.
serve() {
  cp /programs/known /tmp/private
  chown 1000 /tmp/private
  chmod 700 /tmp/private
  rm -rf /tmp/gate
  mkfifo -m 666 /tmp/gate
  su user -c 'exec /tmp/private 1 /tmp/gate' &
  exec 3>/tmp/gate
  rm /tmp/private
  systemctl start eu-stackprof 3>&-
  sleep 1
  exec 3>&-
  wait $!
  systemctl stop eu-stackprof
  systemctl show --property=Result --value eu-stackprof >"$1.result"
  mv /tmp/service.err "$1.err"
  mv /var/lib/private/eu-stackprof "$1"
}

# This runs as a service itself.
drive() {
  local level=/proc/sys/kernel/perf_event_paranoid
  echo 2 >$level
  serve plain

  local options=/etc/systemd/system/eu-stackprof.service.d/options.conf
  printf '%s\n' '[Service]' Environment=OPTIONS=--kernel \
    'ExecStartPre=/bin/sh -c "exec 2>/dev/null; timeout 1 cat /proc/kmsg; timeout 1 cat /dev/kmsg; dmesg; true"' \
    StandardOutput=file:/tmp/service.out >$options
  systemctl daemon-reload
  serve kernel
  mv /tmp/service.out kernel.log
  rm $options

  echo 3 >$level
  cp /units/debian-kernel.conf /etc/systemd/system/eu-stackprof.service.d
  systemctl daemon-reload
  serve debian
}

record() {
  mkdir -p /etc/systemd/system/eu-stackprof.service.d /run /var/lib /var/tmp
  cd /etc/systemd/system || return
  cp /units/eu-stackprof.service .
  printf '%s\n' '[Unit]' DefaultDependencies=no '[Service]' StandardError=file:/tmp/service.err \
    >eu-stackprof.service.d/alone.conf
  printf '%s\n' '[Unit]' DefaultDependencies=no SuccessAction=exit-force FailureAction=exit-force \
    '[Service]' Type=oneshot WorkingDirectory=/results/service StandardOutput=append:/results/service/log \
    'ExecStart=/bin/bash -ec ". /cases/service.sh; drive"' >drive.service
  cd /results/service || return
  mkdir /sys/fs/cgroup/container
  (echo 0 >/sys/fs/cgroup/container/cgroup.procs &&
    container='test' exec timeout -s KILL 60 unshare --pid --fork --mount-proc \
      systemd --unit=drive.service --log-target=console --log-level=warning)
}

verify() {
  local files
  for name in plain debian; do
    cp $name.err err
    equal "$name: result" "$(cat $name.result)" success
    empty "$name: messages" "$(cat err)"
    files=$(stem $name /tmp/private)
    near "$name: first" "$(self_time "$files" first)" 0.5 0.05
    near "$name: second" "$(self_time "$files" second)" 0.3 0.05
    gprof -b -q "$files.exe" "$files.out" >graph
    has graph ' main '
  done

  cp kernel.err err
  empty "kernel: messages" "$(cat err)"
  files=$(stem kernel '\[kernel.kallsyms\]')
  gprof -b -q "$files.exe" "$files.out" >graph
  has graph ' [a-z_]*(page|fault)[a-z_]* '
  empty "what it can read of the kernel's log" "$(cat kernel.log)"
}
