-- One function for each rule of the walker, and for the hand-over of an argument.
local shared = {}
local function move() return { {} } end
local function share(lent) local own = {} return { own, own, lent } end
local function secure() local loan = shared; shared = {}; return #loan end
local function drop(use) local own = {} use(own) use() end
local function take_over(list) list = list.next; return #list end
return move, share, secure, drop, take_over
