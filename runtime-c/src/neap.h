// All that generated code includes. It reaches no header of the C library, which
// keeps each unit quick to compile.
//
// The compiler's table of primitives is generated from the declarations that this
// header reaches: run `go generate ./lower/primitive` after changing one.
#ifndef NEAP_H
#define NEAP_H

// Code that is not expected to run much gains little from the C compiler's slower passes.
#if defined(RT_COMPACT_UNIT) && defined(__OPTIMIZE__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("O1", "fp-contract=off", "no-math-errno", "no-tree-fre", "no-tree-dse", "no-dse")
#pragma GCC optimize("no-tree-pta", "no-tree-dominator-opts", "no-tree-sink", "no-ipa-modref",               \
                     "no-tree-reassoc")
#pragma GCC optimize("no-move-loop-invariants", "no-if-conversion", "no-if-conversion2", "no-thread-jumps")
#endif

#include "intrinsics.h"
#include "tight.h"

#endif
