package cmodule

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
)

// retiredFunctions were exported by Lua 5.1, 5.2 or 5.3. In 5.4 each is a macro or
// is gone, so only code compiled against older headers refers to one.
var retiredFunctions = []string{
	"luaL_checkunsigned", "luaL_findtable", "luaL_loadbuffer", "luaL_loadfile", "luaL_openlib", "luaL_optunsigned",
	"luaL_prepbuffer", "luaL_pushmodule", "luaL_register", "luaL_typerror", "lua_call", "lua_cpcall", "lua_equal",
	"lua_getctx", "lua_getfenv", "lua_getuservalue", "lua_insert", "lua_lessthan", "lua_newuserdata", "lua_objlen",
	"lua_pcall", "lua_pushunsigned", "lua_remove", "lua_replace", "lua_setfenv", "lua_setuservalue", "lua_tointeger",
	"lua_tonumber", "lua_tounsignedx", "lua_yield",
}

func objectDefinitions(objects [][]byte) ([]string, error) {
	var defined, needed []string
	for _, object := range objects {
		file, err := elf.NewFile(bytes.NewReader(object))
		if err != nil || file.Type != elf.ET_REL {
			return nil, errors.New("not ELF object code, as 'cc -c' makes it")
		}
		symbols, err := file.Symbols()
		if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
			return nil, fmt.Errorf("its symbol table is damaged: %w", err)
		}
		for _, symbol := range symbols {
			if symbol.Section == elf.SHN_UNDEF {
				needed = append(needed, symbol.Name)
			} else if elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
				defined = append(defined, symbol.Name)
			}
		}
	}
	if slices.Contains(defined, "lua_newstate") {
		return nil, errors.New("it holds a Lua interpreter, whose place Neap's runtime takes; link only modules")
	}
	for _, name := range retiredFunctions {
		if slices.Contains(needed, name) && !slices.Contains(defined, name) {
			return nil, fmt.Errorf("it was built for another version of Lua: it calls %s, which Lua 5.4 does not export", name)
		}
	}
	return defined, nil
}
