package ir

// Components numbers the strongly connected components of the graph in which callees
// gives the edges from each function, callees before callers. It is Tarjan's algorithm.
func Components(functions []*Function, callees func(*Function) []*Function) map[*Function]int {
	component, index := map[*Function]int{}, map[*Function]int{}
	var stack []*Function
	var visit func(*Function) int
	visit = func(f *Function) int {
		index[f] = len(index) + 1
		lowest, base := index[f], len(stack)
		stack = append(stack, f)
		for _, next := range callees(f) {
			switch {
			case component[next] != 0:
			case index[next] == 0:
				lowest = min(lowest, visit(next))
			default:
				lowest = min(lowest, index[next])
			}
		}
		if lowest == index[f] {
			number := len(component) + 1
			for _, member := range stack[base:] {
				component[member] = number
			}
			stack = stack[:base]
		}
		return lowest
	}
	for _, f := range functions {
		if index[f] == 0 {
			visit(f)
		}
	}
	return component
}
