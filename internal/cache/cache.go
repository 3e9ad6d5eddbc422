// Package cache keeps the results of slow build steps on disk, named by a hash of
// their inputs.
//
// An entry is one file: its content, then a checksum of its key and content. It
// appears by a rename and is checked on every read, so an interrupted, damaged or
// concurrent writer can cause a miss but never a wrong result. Entries are spread
// over shards, and each write trims its shard to an equal share of the size limit,
// least recently used first. A cache that cannot be written only makes builds slower.
package cache

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/neap-lua/neap/internal/safefile"
)

const (
	userLimit  = 1 << 30 // bytes
	shardCount = 16      // one for each hexadecimal digit
	lockPoll   = 20 * time.Millisecond
)

// Key names an entry.
type Key [sha256.Size]byte

// NewKey hashes a list of inputs. Different lists give different keys.
func NewKey(inputs ...string) Key {
	hash := sha256.New()
	for _, input := range inputs {
		_, _ = hash.Write(binary.AppendUvarint(nil, uint64(len(input)))) // a hash never fails
		_, _ = io.WriteString(hash, input)
	}
	return Key(hash.Sum(nil))
}

func (k Key) String() string { return hex.EncodeToString(k[:]) }

// Cache is a folder of entries. A nil *Cache holds nothing.
type Cache struct {
	Folder string
	Limit  int64 // in bytes
}

// User returns the current user's cache, or nil if the user has no cache folder.
func User() *Cache {
	folder, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	return &Cache{Folder: filepath.Join(folder, "neap"), Limit: userLimit}
}

// Get returns the entry for key, calling create if there is none. Processes that
// miss the same key at once take turns, so that only the first does the work.
func (c *Cache) Get(ctx context.Context, key Key, create func() ([]byte, error)) ([]byte, error) {
	if c == nil {
		return create()
	}
	path := filepath.Join(c.Folder, key.String()[:1], key.String())
	if content, ok := read(path, key); ok {
		return content, nil
	}
	if os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return create()
	}

	// The lock only saves work, so a file system without locks is no error.
	lock := flock.New(path + ".lock")
	if locked, _ := lock.TryLockContext(ctx, lockPoll); locked {
		defer func() {
			_ = os.Remove(lock.Path())
			_ = lock.Unlock()
		}()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if content, ok := read(path, key); ok {
		return content, nil
	}

	content, err := create()
	if err != nil {
		return nil, err
	}
	if safefile.Write(path, slices.Concat(content, checksum(key, content)), 0o666) == nil {
		trim(filepath.Dir(path), c.Limit/shardCount)
	}
	return content, nil
}

func checksum(key Key, content []byte) []byte {
	hash := sha256.New()
	_, _ = hash.Write(key[:])
	_, _ = hash.Write(content)
	return hash.Sum(nil)
}

func read(path string, key Key) ([]byte, bool) {
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	split := len(entry) - sha256.Size
	if !bytes.Equal(entry[split:], checksum(key, entry[:split])) {
		return nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // an entry that looks old is only evicted sooner
	return entry[:split], true
}

// trim removes the least recently used files beyond limit bytes. Another process
// may be doing the same, so files that vanish are no error.
func trim(shard string, limit int64) {
	entries, _ := os.ReadDir(shard)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit < 0 {
			_ = os.Remove(filepath.Join(shard, file.Name()))
		}
	}
}
