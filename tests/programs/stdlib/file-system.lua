-- LuaFileSystem, which the VM has built in and native programs load as a C module.
local lfs = require "lfs"
local show = require "show"

local start, root = lfs.currentdir(), os.tmpname()
assert(os.remove(root) and lfs.mkdir(root) and lfs.chdir(root))
print(lfs.currentdir():sub(-#root) == root, lfs._VERSION)
show(lfs.mkdir, "folder")
show(lfs.mkdir, "folder")
show(lfs.chdir, "missing")
assert(io.open("file", "w")):write("12345"):close()
show(lfs.link, "file", "soft", true)
show(lfs.link, "file", "hard")
show(lfs.touch, "file", 1000, 2000)
show(lfs.touch, "missing")

local file = lfs.attributes("soft")
print(file.mode, file.size, file.nlink, file.access, file.modification, file.permissions:sub(1, 3), file.ino == lfs.attributes("hard", "ino"))
print(lfs.attributes("folder", file) == file, file.mode, lfs.symlinkattributes("soft").target, lfs.symlinkattributes("soft", "mode"))
show(lfs.symlinkattributes, "soft", "target")
show(lfs.attributes, "missing")
show(lfs.attributes, "file", "colour")

local names = {}
for name in lfs.dir(".") do names[#names + 1] = name end
table.sort(names)
print(table.concat(names, " "))
local _, listing = lfs.dir(".")
listing:close()
show(listing.next, listing)
show(lfs.dir, "missing")
show(lfs.dir, "file")

local handle = assert(io.open("file"))
show(lfs.lock, handle, "r")
show(lfs.lock, handle, "w")
show(lfs.lock, handle, "x")
show(lfs.unlock, handle)
show(lfs.setmode, handle, "text")
handle:close()
show(lfs.lock, handle, "r")
local lock = lfs.lock_dir("folder")
show(lfs.lock_dir, "folder")
show(lfs.rmdir, "folder")
lock:free()
show(lfs.rmdir, "file")

print(lfs.rmdir("folder"), os.remove("soft"), os.remove("hard"), os.remove("file"), lfs.chdir(start), lfs.rmdir(root))
-- skip in: musl-gcc aarch64-linux-gnu-gcc (Debian's modules are for the host's own C library)
