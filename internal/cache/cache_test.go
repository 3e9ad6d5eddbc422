package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// get returns the entry, and whether it had to be created.
func get(t *testing.T, c *Cache, name, content string) (string, bool) {
	t.Helper()
	created := false
	got, err := c.Get(t.Context(), NewKey(name), func() ([]byte, error) {
		created = true
		return []byte(content), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(got), created
}

func entryPath(c *Cache, name string) string {
	key := NewKey(name).String()
	return filepath.Join(c.Folder, key[:1], key)
}

func TestKeysSeparateTheirInputs(t *testing.T) {
	if NewKey("ab", "c") == NewKey("a", "bc") || NewKey("a") == NewKey("a", "") {
		t.Error("different lists share a key")
	}
}

func TestDamagedEntryIsMadeAgain(t *testing.T) {
	c := &Cache{t.TempDir(), userLimit}
	get(t, c, "other", "another entry")
	get(t, c, "entry", "right")
	good, _ := os.ReadFile(entryPath(c, "entry"))
	other, _ := os.ReadFile(entryPath(c, "other"))
	for name, damaged := range map[string][]byte{
		"empty": nil, "cut": good[:len(good)-1], "changed": append([]byte("R"), good[1:]...), "swapped": other,
	} {
		if err := os.WriteFile(entryPath(c, "entry"), damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		if got, created := get(t, c, "entry", "right"); got != "right" || !created {
			t.Errorf("%s: got %q, created %v", name, got, created)
		}
		if got, created := get(t, c, "entry", "unused"); got != "right" || created {
			t.Errorf("%s: after the repair, got %q, created %v", name, got, created)
		}
	}
}

func TestFailureIsNotKept(t *testing.T) {
	c := &Cache{t.TempDir(), userLimit}
	failure := errors.New("failed")
	if _, err := c.Get(t.Context(), NewKey("entry"), func() ([]byte, error) { return []byte("half"), failure }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	if got, _ := get(t, c, "entry", "whole"); got != "whole" {
		t.Errorf("got %q", got)
	}
}

func TestConcurrentMissesWorkOnce(t *testing.T) {
	c := &Cache{t.TempDir(), userLimit}
	var creations atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got, err := c.Get(t.Context(), NewKey("entry"), func() ([]byte, error) {
				creations.Add(1)
				time.Sleep(lockPoll)
				return []byte("content"), nil
			})
			if string(got) != "content" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	group.Wait()
	if creations.Load() != 1 {
		t.Errorf("created %d times", creations.Load())
	}
}

func TestSizeIsBoundedAndUsedEntriesStay(t *testing.T) {
	c := &Cache{t.TempDir(), shardCount * 5000}
	content := strings.Repeat("x", 1000)
	get(t, c, "used", content)
	for i := range 300 {
		name := fmt.Sprint(i)
		get(t, c, name, content)
		_ = os.Chtimes(entryPath(c, name), time.Time{}, time.Unix(int64(i), 0))
	}
	if _, created := get(t, c, "used", content); created {
		t.Error("the most recently used entry was evicted")
	}
	paths, _ := filepath.Glob(filepath.Join(c.Folder, "*", "*"))
	if size := int64(len(paths) * len(content)); size > c.Limit || size < c.Limit/2 {
		t.Errorf("the cache holds %d bytes, with a limit of %d", size, c.Limit)
	}
}

func TestUnusableCacheStillAnswers(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []*Cache{nil, {file, userLimit}} {
		if got, _ := get(t, c, "entry", "content"); got != "content" {
			t.Errorf("got %q", got)
		}
	}
}
