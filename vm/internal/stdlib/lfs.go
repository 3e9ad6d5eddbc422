package stdlib

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// The names under which LuaFileSystem registers its metatables.
const (
	folderTypeName = "directory metatable"
	lockTypeName   = "lock metatable"
)

// openLFS returns a stand-in for the C module LuaFileSystem. Only a state that may use files can require it.
func openLFS(t *machine.Thread) int {
	defineType(t, folderTypeName, machine.Native{Name: "next", Call: folderNext}, machine.Native{Name: "close", Call: folderClose})
	defineType(t, lockTypeName, machine.Native{Name: "free", Call: lockFree})
	t.Register(t.Registry().GetField(folderTypeName).Table(), []machine.Native{{Name: "__close", Call: folderClose}})
	t.Register(t.Registry().GetField(lockTypeName).Table(), []machine.Native{{Name: "__gc", Call: lockFree}})
	library := newLibrary(t, []machine.Native{
		{Name: "attributes", Call: func(t *machine.Thread) int { return attributes(t, true) }},
		{Name: "chdir", Call: lfsChdir},
		{Name: "currentdir", Call: lfsCurrentdir},
		{Name: "dir", Call: lfsDir},
		{Name: "link", Call: lfsLink},
		{Name: "lock", Call: func(t *machine.Thread) int { return lock(t, "lock", 3) }},
		{Name: "mkdir", Call: func(t *machine.Thread) int { return outcome(t, os.Mkdir(checkName(t, 1), 0o775)) }},
		{Name: "rmdir", Call: func(t *machine.Thread) int { return outcome(t, syscall.Rmdir(checkName(t, 1))) }},
		{Name: "symlinkattributes", Call: func(t *machine.Thread) int { return attributes(t, false) }},
		{Name: "setmode", Call: lfsSetmode},
		{Name: "touch", Call: lfsTouch},
		{Name: "unlock", Call: func(t *machine.Thread) int { return lock(t, "unlock", 2) }},
		{Name: "lock_dir", Call: lfsLockDir},
	})
	library.SetField("_DESCRIPTION", machine.Text("The interface of LuaFileSystem, built into Neap's VM"))
	library.SetField("_VERSION", machine.Text("LuaFileSystem 1.8.0"))
	t.Globals().SetField("lfs", library.Value())
	return result(t, library.Value())
}

func defineType(t *machine.Thread, name string, methods ...machine.Native) {
	metatable := t.NewTable(0, 3)
	metatable.SetField("__name", machine.Text(name))
	metatable.SetField("__index", newLibrary(t, methods).Value())
	t.Registry().SetField(name, metatable.Value())
}

func newObject[T any](t *machine.Thread, typeName string, data *T) machine.Value {
	object := t.NewUserdata(data, 0).Value()
	if metatable := t.Registry().GetField(typeName); metatable.IsTable() {
		t.SetMetatable(object, metatable.Table())
	}
	return object
}

func checkObject[T any](t *machine.Thread, typeName string) (data *T) {
	if userdata := t.Arg(1).Userdata(); userdata != nil {
		data, _ = userdata.Data.(*T)
	}
	if data == nil {
		t.TypeError(1, typeName)
	}
	return data
}

// fileStatus is what stat tells of a file.
type fileStatus struct {
	mode    uint32 // type and permissions, in POSIX's bits
	numbers [len(numericAttributes)]int64
}

var numericAttributes = [...]string{
	"dev", "ino", "nlink", "uid", "gid", "rdev", "access", "modification", "change", "size", "blocks", "blksize",
}

func (s *fileStatus) kind() string {
	switch s.mode & syscall.S_IFMT {
	case syscall.S_IFREG:
		return "file"
	case syscall.S_IFDIR:
		return "directory"
	case syscall.S_IFLNK:
		return "link"
	case syscall.S_IFSOCK:
		return "socket"
	case syscall.S_IFIFO:
		return "named pipe"
	case syscall.S_IFCHR:
		return "char device"
	case syscall.S_IFBLK:
		return "block device"
	}
	return "other"
}

func (s *fileStatus) attribute(t *machine.Thread, name string) machine.Value {
	switch index := slices.Index(numericAttributes[:], name); {
	case index >= 0:
		return machine.Int(s.numbers[index])
	case name == "mode":
		return machine.Text(s.kind())
	case name != "permissions":
		t.Errorf("invalid attribute name '%s'", name)
	}
	return t.String(fs.FileMode(s.mode).Perm().String()[1:])
}

func attributes(t *machine.Thread, followLinks bool) int {
	name := checkName(t, 1)
	wanted, wantsOne := t.Arg(2).ToText()
	if wanted == "target" && !followLinks {
		target, err := os.Readlink(name)
		if err != nil {
			return fail(t, err, "could not obtain link target")
		}
		return result(t, t.String(target))
	}
	status, err := systemStatus(name, followLinks)
	if err != nil {
		return fail(t, err, "cannot obtain information from file '"+name+"'")
	}
	if wantsOne {
		return result(t, status.attribute(t, wanted))
	}
	all := t.Arg(2)
	if !all.IsTable() {
		all = t.NewTable(0, len(numericAttributes)+2).Value()
	}
	for _, attribute := range slices.Concat([]string{"mode", "permissions"}, numericAttributes[:]) {
		all.Table().SetField(attribute, status.attribute(t, attribute))
	}
	if status.kind() == "link" {
		if target, err := os.Readlink(name); err == nil {
			all.Table().SetField("target", t.String(target))
		}
	}
	return result(t, all)
}

func lfsChdir(t *machine.Thread) int {
	path := checkName(t, 1)
	if err := os.Chdir(path); err != nil {
		return refuse(t, "Unable to change working directory to '"+path+"'\n"+Describe(err)+"\n")
	}
	return result(t, machine.Bool(true))
}

func lfsCurrentdir(t *machine.Thread) int {
	path, err := syscall.Getwd() // os.Getwd would prefer $PWD, with its links
	if err != nil {
		return fail(t, err, "get_dir getcwd() failed")
	}
	return result(t, t.String(path))
}

func lfsLink(t *machine.Thread) int {
	link := os.Link
	if t.Arg(3).Truthy() {
		link = os.Symlink
	}
	return outcome(t, link(checkName(t, 1), checkName(t, 2)))
}

func lfsTouch(t *machine.Thread) int {
	name, accessed := checkName(t, 1), time.Now()
	modified := accessed
	if t.ArgCount() > 1 {
		seconds := int64(t.OptFloat(2, 0))
		accessed, modified = time.Unix(seconds, 0), time.Unix(t.OptInt(3, seconds), 0)
	}
	return outcome(t, os.Chtimes(name, accessed, modified))
}

// lfsSetmode changes nothing: the VM's files are always binary.
func lfsSetmode(t *machine.Thread) int {
	checkLFSFile(t, "setmode")
	t.CheckOption(2, "", "binary", "text")
	return t.Return(machine.Bool(true), machine.Text("binary"))
}

func checkLFSFile(t *machine.Thread, function string) *file {
	f := checkFile(t)
	if f.stream == nil {
		t.Errorf("%s: closed file", function)
	}
	return f
}

// lock locks or unlocks the range that is given from argument first on.
func lock(t *machine.Thread, function string, first int) int {
	f, mode := checkLFSFile(t, function), "u"
	if function == "lock" {
		mode = checkName(t, 2)
	}
	start, length := t.OptInt(first, 0), t.OptInt(first+1, 0)
	if mode == "" || strings.IndexByte("rwu", mode[0]) < 0 {
		t.Errorf("%s: invalid mode", function)
	}
	if err := lockRange(f.handle, mode[0], start, length); err != nil {
		return refuse(t, Describe(err))
	}
	return result(t, machine.Bool(true))
}

// folderLock is a link whose existence locks a folder.
type folderLock struct{ path string }

func lfsLockDir(t *machine.Thread) int {
	path := filepath.Join(checkName(t, 1), "lockfile.lfs")
	if err := os.Symlink("lock", path); err != nil {
		return refuse(t, Describe(err))
	}
	return result(t, newObject(t, lockTypeName, &folderLock{path}))
}

func lockFree(t *machine.Thread) int {
	if held := checkObject[folderLock](t, lockTypeName); held.path != "" {
		_ = os.Remove(held.path) // the interface has no result for a failure
		held.path = ""
	}
	return 0
}

// folder is a listing that is read at once, so that an abandoned one holds no descriptor.
type folder struct {
	names  []string
	closed bool
}

func listFolder(path string) ([]string, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	names, err := handle.Readdirnames(0)
	return append([]string{".", ".."}, names...), errors.Join(err, handle.Close())
}

func lfsDir(t *machine.Thread) int {
	path := checkName(t, 1)
	names, err := listFolder(path)
	if err != nil {
		t.Errorf("cannot open %s: %s", path, Describe(err))
	}
	const nameSize = 48
	t.Charge(len(names) * nameSize)
	t.Work(len(names))
	listing, next := newObject(t, folderTypeName, &folder{names: names}), &machine.Native{Call: folderNext}
	return t.Return(next.Value(), listing, machine.Value{}, listing)
}

func folderNext(t *machine.Thread) int {
	listing := checkObject[folder](t, folderTypeName)
	checkArg(t, !listing.closed, 1, "closed directory")
	if listing.closed = len(listing.names) == 0; listing.closed {
		return 0
	}
	name := listing.names[0]
	listing.names = listing.names[1:]
	return result(t, t.String(name))
}

func folderClose(t *machine.Thread) int {
	*checkObject[folder](t, folderTypeName) = folder{closed: true}
	return 0
}
