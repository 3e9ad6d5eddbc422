package guess

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// builtin is the model of a library function.
type builtin struct {
	symbol string
	apply  model
}

type model func(a *analysis, args list, how invocation) list

const (
	text     = ir.TypeString
	integer  = ir.TypeInt
	float    = ir.TypeFloat
	optional = ir.TypeNil
)

// plainResults has the library functions whose results do not depend on their arguments.
var plainResults = []struct {
	names   string
	results []ir.Type
}{
	{"base.print base.warn", nil},
	{"base.type base.tostring string.sub string.char string.lower string.upper string.rep string.reverse string.format " +
		"string.pack table.concat utf8.char os.date coroutine.status math.type", []ir.Type{text}},
	{"base.rawlen string.len math.floor math.ceil os.time utf8.len utf8.offset", []ir.Type{integer}},
	{"math.sqrt math.sin math.cos math.tan math.asin math.acos math.atan math.exp math.log math.deg math.rad os.clock", []ir.Type{float}},
	{"base.rawequal math.ult coroutine.isyieldable", []ir.Type{ir.TypeBool}},
	{"base.tonumber", []ir.Type{ir.TypeNumber | optional}},
	{"math.tointeger", []ir.Type{integer | optional}},
	{"math.modf", []ir.Type{float, float}},
	{"os.getenv", []ir.Type{text | optional}},
	{"io.write", []ir.Type{ir.TypeOther}},
}

func always(results list) model { return func(*analysis, list, invocation) list { return results } }

// models is a function because they refer to the analysis, which refers to them.
func models() map[string]model {
	all := map[string]model{
		"base.error":        always(list{}),
		"string.byte":       byteModel,
		"string.match":      always(anyNumberOf(of(text))),
		"string.find":       always(anyNumberOf(of(text)).prefixed(of(integer|optional), of(integer|optional))),
		"base.assert":       assertModel,
		"base.select":       selectModel,
		"base.setmetatable": setMetatableModel,
		"base.getmetatable": getMetatableModel,
		"base.pairs":        pairsModel,
		"base.next":         nextModel,
		"base.pcall":        protectedModel(1),
		"base.xpcall":       protectedModel(2),
		"math.abs":          sameNumberModel, "math.min": sameNumberModel, "math.max": sameNumberModel, "math.fmod": sameNumberModel,
		"coroutine.create": coroutineModel(of(ir.TypeOther)), "coroutine.wrap": coroutineModel(value{types: ir.TypeFunction, vague: true}),
		"coroutine.resume": transferModel(of(ir.TypeBool)), "coroutine.yield": transferModel(),
		"base.ipairs": func(a *analysis, args list, _ invocation) list {
			return listOf(a.builtins[Symbol("base.ipairs_step")].value(), args.at(0), of(integer))
		},
		"base.ipairs_step": func(a *analysis, args list, _ invocation) list {
			return listOf(of(integer|optional), a.items(args.at(0)))
		},
		"base.rawget": func(a *analysis, args list, _ invocation) list {
			return listOf(a.get(args.at(0), key{value: args.at(1)}, &lookup{isDry: true}))
		},
		"base.rawset": func(a *analysis, args list, _ invocation) list {
			a.set(args.at(0), key{value: args.at(1)}, args.at(2), true)
			return listOf(args.at(0))
		},
		"math.random": func(_ *analysis, args list, _ invocation) list {
			return listOf(of(map[bool]ir.Type{true: float, false: integer}[args.most == 0]))
		},
		"string.gsub": func(a *analysis, args list, how invocation) list {
			a.callBack(args.at(2).only(ir.TypeFunction), anyNumberOf(of(text)), how, loopWeight)
			return listOf(of(text), of(integer))
		},
		"string.gmatch": func(a *analysis, _ list, _ invocation) list { return listOf(a.builtins[matchStep].value()) },
		"table.insert": func(a *analysis, args list, _ invocation) list {
			a.set(args.at(0), indexKey, args.at(max(1, min(args.fewest, 3)-1)), false)
			return listOf()
		},
		"table.remove": func(a *analysis, args list, _ invocation) list { return listOf(a.items(args.at(0))) },
		"table.unpack": func(a *analysis, args list, _ invocation) list { return anyNumberOf(a.items(args.at(0))) },
		"table.sort": func(a *analysis, args list, how invocation) list {
			item := a.items(args.at(0)).only(^optional)
			a.callBack(args.at(1), listOf(item, item), how, loopWeight*loopWeight)
			return listOf()
		},
	}
	for _, group := range plainResults {
		var results []value
		for _, t := range group.results {
			results = append(results, of(t))
		}
		for name := range strings.FieldsSeq(group.names) {
			all[name] = always(listOf(results...))
		}
	}
	return all
}

// These functions have models but no symbol: they are Lua, optional, or made anew each time.
const (
	requireStep = "require"
	loadStep    = "load"
	matchStep   = "gmatch"
)

// Libraries lists the standard library's tables, by their global names.
var Libraries = []string{"string", "table", "math", "utf8", "os", "io", "coroutine"}

// Constants has the numbers in the math library.
var Constants = map[string]*ir.Value{
	"pi": ir.Float(math.Pi), "huge": ir.Float(math.Inf(1)), "maxinteger": ir.Int(math.MaxInt64), "mininteger": ir.Int(math.MinInt64),
}

// Functions returns the library functions that have a Symbol, by names such as "math.floor".
func Functions() map[string]bool {
	names := map[string]bool{}
	for name := range models() {
		names[name] = name != "base.ipairs_step"
	}
	return names
}

func (a *analysis) openLibraries() {
	newBuiltin := func(symbol string, apply model) value {
		o := a.newObject()
		o.builtin, a.builtins[symbol] = &builtin{symbol, apply}, o
		return o.value()
	}
	a.globals = a.newTable()
	a.globals.isLibrary = true
	libraries := map[string]*object{"base": a.globals}
	for _, name := range Libraries {
		libraries[name] = a.newTable()
		libraries[name].isLibrary = true
		a.rawSet(a.globals.table, nameKey(name), libraries[name].value())
	}
	a.stringLibrary = libraries["string"]
	all := models()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		library, field, _ := strings.Cut(name, ".")
		a.rawSet(libraries[library].table, nameKey(field), newBuiltin(Symbol(name), all[name]))
	}
	newBuiltin(matchStep, always(anyNumberOf(of(text))))
	a.rawSet(a.globals.table, nameKey("require"), newBuiltin(requireStep, requireModel))
	a.rawSet(a.globals.table, nameKey("load"), newBuiltin(loadStep, loadModel))
	a.rawSet(a.globals.table, nameKey("_G"), a.globals.value())
	for _, name := range slices.Sorted(maps.Keys(Constants)) {
		a.rawSet(libraries["math"].table, nameKey(name), ofConstant(Constants[name]))
	}
}

func (a *analysis) items(from value) value { return a.get(from, indexKey, &lookup{}) }

func (a *analysis) callBack(callee value, args list, how invocation, times float64) list {
	return a.call(callee, args, invocation{weight: how.weight * times, nested: how.nested + 1})
}

func byteModel(_ *analysis, args list, _ invocation) list {
	if args.most <= 2 {
		return listOf(of(integer | optional))
	}
	return anyNumberOf(of(integer))
}

func assertModel(_ *analysis, args list, _ invocation) list {
	return args.after(1).prefixed(args.at(0).only(^ir.TypeFalsy))
}

func selectModel(a *analysis, args list, _ invocation) list {
	if args.at(0).types == text {
		return listOf(of(integer))
	}
	return anyNumberOf(a.all(args.after(1)))
}

func sameNumberModel(a *analysis, args list, _ invocation) list {
	return listOf(a.all(args).only(ir.TypeNumber))
}

func setMetatableModel(a *analysis, args list, _ invocation) list {
	for _, o := range args.at(0).objects {
		if o.table != nil {
			a.store(&o.metatable, args.at(1))
		}
	}
	if args.at(0).isUntraced() {
		a.loseAll(args.at(1))
	}
	return listOf(args.at(0))
}

func getMetatableModel(a *analysis, args list, _ invocation) list {
	found := value{types: optional, vague: args.at(0).isUntraced()}
	for _, o := range args.at(0).objects {
		if o.table != nil {
			a.add(&found, a.load(&o.metatable))
		}
	}
	return listOf(found)
}

func pairsModel(a *analysis, args list, how invocation) list {
	var results list
	a.addList(&results, listOf(a.builtins[Symbol("base.next")].value(), args.at(0), of(optional)))
	if !args.at(0).isUntraced() {
		a.addList(&results, a.callBack(a.handler(args.at(0), "__pairs"), args, how, 1))
	}
	return results
}

func nextModel(a *analysis, args list, _ invocation) list {
	from := args.at(0)
	keys := value{types: optional, vague: from.isUntraced()}
	values := value{vague: from.isUntraced()}
	for _, o := range from.objects {
		if o.table == nil {
			continue
		}
		a.add(&values, a.rawGet(o.table, key{value: of(ir.TypeAny)}))
		a.add(&keys, a.load(&o.keys))
		if keys.vague = keys.vague || o.isLost; len(o.names) > 0 {
			keys.types |= text
		}
	}
	return listOf(keys, values)
}

func protectedModel(firstArgument int) model {
	return func(a *analysis, args list, how invocation) list {
		if firstArgument > 1 {
			a.loseAll(args.at(1))
		}
		var results list
		a.addList(&results, listOf(of(ir.TypeBool), unknown))
		a.addList(&results, a.callBack(args.at(0), args.after(firstArgument), how, 1).prefixed(of(ir.TypeBool)))
		return results
	}
}

func coroutineModel(made value) model {
	return func(a *analysis, args list, how invocation) list {
		a.callBack(args.at(0), anyNumberOf(unknown), how, 1)
		a.loseAll(args.at(0))
		return listOf(made)
	}
}

func transferModel(first ...value) model {
	return func(a *analysis, args list, _ invocation) list {
		a.loseAll(a.all(args))
		return anyNumberOf(unknown).prefixed(first...)
	}
}

func requireModel(a *analysis, _ list, how invocation) list {
	if how.at != nil && len(how.at.Args) > 1 && how.at.Args[1].Const != nil {
		name := how.at.Args[1].Const.Text
		if module := a.modules[name]; module != nil {
			return listOf(a.resultsOf(module).at(0), of(text))
		}
		if library := a.globals.fields[name]; library != nil {
			return listOf(library.value)
		}
		return listOf(unknown, of(text))
	}
	found := value{vague: len(a.plugins) == 0}
	for _, module := range a.plugins {
		a.add(&found, a.resultsOf(module).at(0))
	}
	return listOf(found, of(text))
}

func loadModel(a *analysis, _ list, how invocation) list {
	if how.at != nil && len(how.at.Args) > 1 && how.at.Args[1].Const != nil {
		if chunk := a.texts[how.at.Args[1].Const.Text]; chunk != nil {
			return listOf(chunk.object.value())
		}
	}
	return listOf(value{types: ir.TypeFunction | optional, vague: true}, of(text|optional))
}
