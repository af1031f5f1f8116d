package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

// cleanupTime is how long an interrupted command gets to stop its tools and delete its drafts.
// It may never finish: a read from a terminal, for one, pays no heed to a context.
const cleanupTime = 2 * llvmtool.StopTime

// interruptibly runs a command, and ends its context on a signal. The program then dies of that
// signal, which is how a shell or make learns that it should stop too.
func interruptibly(run func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var err error
	done := make(chan struct{})
	go func() {
		err = run(ctx)
		close(done) // not deferred: a panic must not look like success
	}()
	select {
	case <-done:
		return err
	case received := <-signals:
		cancel()
		select {
		case <-done:
		case <-time.After(cleanupTime):
		}
		return dieOf(received)
	}
}

// dieOf returns only where a process cannot signal itself, with the status that a shell would give.
func dieOf(received os.Signal) error {
	signal.Reset(received)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second) // another thread may be the one to get it
	}
	number, _ := received.(syscall.Signal)
	return exitError(128 + number)
}
