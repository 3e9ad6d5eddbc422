package lualib

import "runtime"

// DefaultPath is package.path when the environment sets none.
const DefaultPath = "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;" +
	"/usr/local/lib/lua/5.4/?.lua;/usr/local/lib/lua/5.4/?/init.lua;" +
	"/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;./?/init.lua"

// DefaultCPath returns package.cpath when the environment sets none.
func DefaultCPath() string {
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	return "/usr/local/lib/lua/5.4/?.so;/usr/lib/" + machine + "-linux-gnu/lua/5.4/?.so;/usr/lib/lua/5.4/?.so;./?.so"
}
