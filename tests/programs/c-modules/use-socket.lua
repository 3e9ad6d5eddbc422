-- LuaSocket between two sockets of this program on the loopback address, and its C filters.
-- skip in: vm (it cannot load C modules)
local socket, mime, ltn12 = require "socket", require "mime", require "ltn12"

local server = assert(socket.bind("127.0.0.1", 0))
local address, port = server:getsockname()
local client = assert(socket.connect(address, port))
local peer = assert(server:accept())
peer:settimeout(30)

local echo = coroutine.wrap(function()
  for line in peer.receive, peer, "*l" do
    assert(peer:send(line:upper() .. "\n"))
    break
  end
  coroutine.yield()
  return #assert(peer:receive(20000))
end)
assert(client:send "over tcp\n")
print(#socket.select({ peer }, nil, 30))
echo()
print(client:receive())
assert(client:send(("x"):rep(20000)))
print(echo())
peer:settimeout(0)
print(peer:receive(1))
client:close()
print(client:send "late")
print(pcall(server.accept, client))

local receiver, sender = assert(socket.udp()), assert(socket.udp())
assert(receiver:setsockname("127.0.0.1", 0))
receiver:settimeout(30)
local _, udp_port = receiver:getsockname()
assert(sender:sendto("over udp", "127.0.0.1", udp_port))
print(receiver:receive())

-- socket.protect goes on in a continuation after a yield.
local guarded = coroutine.wrap(socket.protect(function()
  socket.try(nil, coroutine.yield "waiting")
end))
print(guarded())
print(guarded "gave up")

local pieces = {}
ltn12.pump.all(ltn12.source.chain(ltn12.source.string(("Neap "):rep(1000)), mime.encode "base64"), (ltn12.sink.table(pieces)))
print(#table.concat(pieces), mime.unb64(table.concat(pieces)) == ("Neap "):rep(1000))
-- skip in: musl-gcc aarch64-linux-gnu-gcc (Debian's modules are for the host's own C library)
