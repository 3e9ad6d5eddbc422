// Package safefile writes files so that a reader sees the old content or the new,
// never a part of either, however the writer ends.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces the file at path, or the one that a link there leads to.
func Write(path string, content []byte, mode fs.FileMode) error {
	target, temporary, err := createBeside(path, mode)
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if closeErr := temporary.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // the first error is the one to report
		return cannotWrite(path, err)
	}
	return nil
}

// CheckWritable gives the error that Write would give at once, and changes nothing.
func CheckWritable(path string) error {
	_, temporary, err := createBeside(path, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(temporary.Close(), os.Remove(temporary.Name()))
}

// CheckNotInput refuses an output that is one of the inputs under any name.
func CheckNotInput(output string, inputs []string) error {
	if existing, err := os.Stat(output); err == nil {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("cannot write %s: that would overwrite the input %s", output, input)
			}
		}
	}
	return nil
}

func createBeside(path string, mode fs.FileMode) (target string, temporary *os.File, err error) {
	target = path
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return "", nil, fmt.Errorf("cannot write %s: it is a folder", path)
		}
		if !info.Mode().IsRegular() {
			return "", nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return "", nil, cannotWrite(path, err)
		}
	}
	// Unlike os.CreateTemp, this lets the umask decide the final permissions.
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".neap-%016x.tmp", rand.Uint64()))
	temporary, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(target))
	}
	if err != nil {
		return "", nil, cannotWrite(path, err)
	}
	return target, temporary, nil
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}

// Cause strips the operation and file name from an error of package os.
func Cause(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}
