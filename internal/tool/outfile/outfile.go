// Package outfile writes a command's output so that a file is either complete or as it was before.
//
// What is not a plain file keeps what it is: a device or a FIFO is written to, and a symbolic link
// is followed. The libraries for this job all sync the disk, which takes longer than optimizing a
// small module does, and guards only against a power cut; like a compiler, this package does not.
package outfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// Write makes what fill writes the content of a file. A file that exists keeps its permissions.
func Write(ctx context.Context, path string, fill func(io.Writer) error) error {
	err := write(ctx, path, fill)
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // the name of a temporary file would only confuse
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(ctx context.Context, path string, fill func(io.Writer) error) error {
	// Opening it finds loops of links, and refuses a read-only file, which a rename would not.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		target, _ := follow(path)
		return replace(ctx, target, nil, fill)
	}
	if err != nil {
		return err
	}
	old, err := file.Stat()
	target, isDescriptor := follow(path)
	if err == nil && (isDescriptor || !old.Mode().IsRegular()) {
		return fillAndClose(file, fill)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return replace(ctx, target, old, fill)
}

// maxLinks is above the longest chain of links that any system follows.
const maxLinks = 256

// follow returns the name at the end of a chain of symbolic links, which need not exist, and whether
// the chain passes through an open descriptor, as /dev/stdout does.
func follow(path string) (target string, isDescriptor bool) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder, path = resolved, filepath.Join(resolved, name)
		}
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") {
			return path, true
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = link
		if !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link // Join would cancel a ".." against a link
		}
	}
	return path, false
}

// replace fills a new file beside path, and renames it to path.
func replace(ctx context.Context, path string, old fs.FileInfo, fill func(io.Writer) error) (err error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	draft := filepath.Join(filepath.Dir(path), fmt.Sprintf(".eqsat-%016x.tmp", rand.Uint64()))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	discard := func() { _ = os.Remove(draft) } // it is gone already if all went well
	defer discard()
	defer context.AfterFunc(ctx, discard)() // an interrupted program may not wait for fill
	if err := fillAndClose(file, fill); err != nil {
		return err
	}
	if old != nil {
		err = os.Chmod(draft, mode)
	}
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func fillAndClose(file *os.File, fill func(io.Writer) error) error {
	err := fill(file)
	return cmp.Or(err, file.Close())
}
