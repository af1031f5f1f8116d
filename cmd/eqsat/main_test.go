package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/eqsat-go/eqsat/internal/check/prove"
)

func TestMain(m *testing.M) {
	if os.Getenv(prove.CacheVariable) == "" {
		_ = os.Setenv(prove.CacheVariable, "off") // tests leave the user's cache alone
	}
	testscript.Main(m, map[string]func(){"eqsat": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("EQSAT_UPDATE") != "",
	})
}
