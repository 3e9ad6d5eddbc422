-- In a large function, the release of an argument that the callee took over may fall in the next part.
function Last(list)
  while list.next do list = list.next end
end
L = { name = "list" }
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 1
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 2
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 3
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 4
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 5
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 6
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 7
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 8
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 9
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 10
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 11
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 12
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 13
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 14
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 15
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 16
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 17
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 18
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 19
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 20
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 21
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 22
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 23
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 24
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 25
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 26
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 27
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 28
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 29
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 30
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 31
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 32
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 33
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 34
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 35
Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) Last(L) X = 36
Other = { name = "other" }
print(L.name)
