// Has Go's runtime write a CPU profile of it to standard output.
// Copyright (C) 2026 The eu-stackprof authors.
// SPDX-License-Identifier: GPL-3.0-or-later

package main

import (
	"os"
	"runtime/pprof"
	"syscall"
)

func cpuSeconds() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return float64(usage.Utime.Nano()) / 1e9
}

// The compiler inlines this.
func mix(x uint32) uint32 {
	x = x*1103515245 + 1
	return x ^ x>>7
}

//go:noinline
func spin(x uint32, seconds float64) uint32 {
	for end := cpuSeconds() + seconds; cpuSeconds() < end; {
		for i := 0; i < 500000; i++ {
			x = mix(x)
		}
	}
	return x
}

//go:noinline
func heavy(x uint32) uint32 { return spin(x, 0.45) }

//go:noinline
func light(x uint32) uint32 { return spin(x, 0.15) }

func main() {
	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		panic(err)
	}
	light(heavy(1))
	pprof.StopCPUProfile()
}
