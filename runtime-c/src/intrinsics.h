// The usual cases of library functions, for generated code that has found the library's own
// function where it expected it. Every other case is left to that function, errors included.
#ifndef NEAP_INTRINSICS_H
#define NEAP_INTRINSICS_H

#include "primitives.h"

#endif
