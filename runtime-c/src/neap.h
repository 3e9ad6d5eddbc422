// All that generated code includes. It reaches no header of the C library, which
// keeps each unit quick to compile.
//
// The compiler's table of primitives is generated from the declarations that this
// header reaches: run `go generate ./lower/primitive` after changing one.
#ifndef NEAP_H
#define NEAP_H

#include "intrinsics.h"
#include "primitives.h"

#endif
