package = "textsum"
version = "1.0-1"
source = { url = "." }
build = {
  type = "builtin",
  modules = {
    ["textsum.report"] = "textsum/report.lua",
    ["textsum.adler"] = "textsum/adler.c",
  },
}
