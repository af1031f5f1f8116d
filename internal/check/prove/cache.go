package prove

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/outfile"
)

// CacheVariable names the environment variable that moves the cache, or with "off" does without one.
const CacheVariable = "EQSAT_CACHE"

// A Cache keeps verdicts on disk, a file for each, in a folder for each pair of eqsat and Z3.
// Files appear whole, so processes may share it without locks. It is only an aid: what cannot be
// read or written is proved again.
type Cache struct {
	folder  string
	prepare sync.Once
}

// UserCache returns the user's cache for this program and a solver, or nil if there is none.
func UserCache(z3 llvmtool.Tool) *Cache {
	root := os.Getenv(CacheVariable)
	if root == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		root = filepath.Join(base, "eqsat")
	}
	self, err := os.Executable()
	if root == "off" || err != nil {
		return nil
	}
	versions := identity(self) + identity(string(z3))
	if build, ok := debug.ReadBuildInfo(); ok {
		versions += build.String()
	}
	return &Cache{folder: filepath.Join(root, "proofs", digest(versions))}
}

// identity changes whenever a program is replaced. Running Z3 to ask for its version would take
// longer than all the rest of a warm start, and eqsat's own version misses changes not yet committed.
func identity(program string) string {
	path, _ := filepath.EvalSymlinks(program) // empty if there is no such file
	info, err := os.Stat(path)
	if err != nil {
		return "none\n"
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// cached returns the value that is stored under a key, or else works it out and stores it.
func cached[T any](c *Cache, key string, work func() (T, error)) (T, error) {
	if c == nil {
		return work()
	}
	var value T
	path := filepath.Join(c.folder, digest(key))
	data, _ := os.ReadFile(path) // a missing file fails the check like a damaged one
	check, body, _ := bytes.Cut(data, []byte("\n"))
	if string(check) == digest(key+string(body)) && json.Unmarshal(body, &value) == nil {
		return value, nil
	}
	value, err := work()
	if err != nil {
		return value, err
	}
	c.prepare.Do(c.makeFolder)
	_ = outfile.Write(context.Background(), path, func(w io.Writer) error {
		body, err := json.Marshal(value)
		if err == nil {
			_, err = fmt.Fprintf(w, "%s\n%s", digest(key+string(body)), body)
		}
		return err
	})
	return value, nil
}

// staleAge is how long the folder of another eqsat or Z3 is kept after it last gained a verdict.
const staleAge = 30 * 24 * time.Hour

func (c *Cache) makeFolder() {
	parent, own := filepath.Split(c.folder)
	others, _ := os.ReadDir(parent)
	for _, other := range others {
		info, err := other.Info()
		isOurs := len(other.Name()) == len(own) && other.IsDir()
		if err == nil && isOurs && other.Name() != own && time.Since(info.ModTime()) > staleAge {
			_ = os.RemoveAll(filepath.Join(parent, other.Name()))
		}
	}
	_ = os.MkdirAll(c.folder, 0o700) // whoever can write here can have a rule applied
}
