// Spends its time off the goroutine's own stack, or far down it.
// Copyright (C) 2026 The eu-stackprof authors.
// SPDX-License-Identifier: GPL-3.0-or-later

package main

/*
#cgo CFLAGS: -O2 -fno-omit-frame-pointer
#include <time.h>
static long cpu_ms (void) { return clock () / 1000; }
__attribute__ ((noinline)) void in_c (void) { for (volatile int i = 0; i < 200000; i++); }
*/
import "C"

import (
	"runtime"
	"time"
)

var when time.Time
var stats runtime.MemStats
var garbage [1024][]*int

//go:noinline
func clock() {
	for i := 0; i < 5000; i++ {
		when = time.Now()
	}
}

//go:noinline
func system() {
	for i := 0; i < 20; i++ {
		runtime.ReadMemStats(&stats)
	}
}

//go:noinline
func foreign() { C.in_c() }

//go:noinline
func descend(depth int) int {
	var room [1000]int
	if depth > 0 {
		room[depth] = descend(depth - 1)
	}
	for i := 0; depth == 0 && i < 1000000; i++ {
		room[i%1000] += i
	}
	return room[depth]
}

//go:noinline
func deep() { descend(20) }

//go:noinline
func collect() {
	for i := range garbage {
		garbage[i] = make([]*int, 256)
	}
	runtime.GC()
}

//go:noinline
func crash(pointer *int) { *pointer = 1 }

//go:noinline
func faulty() {
	defer func() { descend(0); recover() }()
	crash(nil)
}

func main() {
	for _, work := range []func(){clock, system, foreign, deep, collect, faulty} {
		for end := C.cpu_ms() + 150; C.cpu_ms() < end; {
			work()
		}
	}
}
