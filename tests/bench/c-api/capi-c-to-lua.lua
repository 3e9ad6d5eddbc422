-- skip in: vm luajit (they cannot load the module)
print(require("calls").fold(function(total, i) return total ~ i end, 30000000))
