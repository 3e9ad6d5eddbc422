package explain

import (
	"reflect"
	"testing"
)

func TestStatementsByLine(t *testing.T) {
	const c = `#line 1 "a.lua"
void f(void) {
    int declared;
#line 2
    fast();
    next();
#line 2
    general();
}
#line 2
Results f_thunk(int count) {
#line 2
    f(); return none(); }
#line 1 "b.lua"
const Info info = {
    0};
`
	want := map[luaLine][]string{{"a.lua", 2}: {"fast();", gap, "general();"}, {"a.lua", 3}: {"next();"}}
	if got := statementsByLine(c); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
