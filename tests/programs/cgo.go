// Spends 0.2 s in main.hot, and has the system's linker link it.
// Copyright (C) 2026 The eu-stackprof authors.
// SPDX-License-Identifier: GPL-3.0-or-later
package main

// #include <time.h>
import "C"

var sink uint32

func step(x uint32) uint32 { return (x*1103515245 + x>>7) % 4294967291 }

//go:noinline
func hot(x uint32) uint32 {
	for i := 0; i < 100000; i++ {
		// A sample lands after a slow instruction, so most steps must have another after them.
		x = step(step(step(step(step(step(step(step(x))))))))
	}
	return x
}

func main() {
	for C.clock() < 200000 {
		sink = hot(sink + 1)
	}
}
