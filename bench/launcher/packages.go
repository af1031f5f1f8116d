//go:build unix

package main

import _ "embed"

// A sourcePackage is one of Debian's. Its scripts run in a copy of it, with the compiler in $CC.
type sourcePackage struct {
	name                   string
	configure, build, test string
	workloads              []workload
}

// A workload is a command that prints its result.
type workload struct{ name, command string }

// writeText gives the compressors about a megabyte of C to work on.
const writeText = "cat zlib/*.c libdeflate/lib/*.c mujs/*.c >text; gzip -n <text >text.gz"

//go:embed work.js
var javaScript []byte

var packages = []*sourcePackage{
	{
		name: "zlib", configure: "./configure --static", build: "make", test: "make test",
		workloads: []workload{
			{"compress", "./minigzip <../text"},
			{"decompress", "./minigzip -d <../text.gz"},
		},
	}, {
		name: "libdeflate", build: `make CC="$CC" gzip`, test: `make CC="$CC" check`,
		workloads: []workload{
			{"compress", "./gzip -c <../text"},
			{"compress at level 12", "./gzip -12 -c <../text"},
			{"decompress", "./gzip -d -c <../text.gz"},
		},
	}, {
		// MuJS ships no tests, only a harness for a suite that is not in the package.
		name: "mujs", build: `make CC="$CC" HAVE_READLINE=no build/release/mujs`,
		workloads: []workload{{"run `work.js`", "build/release/mujs ../work.js"}},
	},
}
