package lualib

import "runtime"

// DefaultPath is package.path when the environment sets none.
const DefaultPath = "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;" +
	"/usr/local/lib/lua/5.4/?.lua;/usr/local/lib/lua/5.4/?/init.lua;" +
	"/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua"

// DefaultCPath returns package.cpath when the environment sets none. Native programs
// have the same two paths, in lib_package.c.
func DefaultCPath() string {
	system := map[string]string{
		"linux/amd64": "/usr/lib/x86_64-linux-gnu/lua/5.4/?.so;",
		"linux/arm64": "/usr/lib/aarch64-linux-gnu/lua/5.4/?.so;",
	}[runtime.GOOS+"/"+runtime.GOARCH]
	return "/usr/local/lib/lua/5.4/?.so;" + system + "/usr/lib/lua/5.4/?.so;/usr/local/lib/lua/5.4/loadall.so;./?.so"
}
