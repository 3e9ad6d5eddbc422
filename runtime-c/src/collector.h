// The backup collector, for cycles, weak tables and finalizers.
//
// It subtracts the references that objects hold to each other from their counts; what is left
// comes from outside, and keeps alive all that it reaches. So it needs no roots to be right.
// It runs only at safepoints, where every object is initialised.
#ifndef NEAP_COLLECTOR_H
#define NEAP_COLLECTOR_H

#include "heap.h"

// Does the work that allocation has made due, if any, and calls finalizers. Raises "not enough
// memory" if the reserve was drawn on.
RT_RUNS_LUA void rt_collector_safepoint(void);

// A whole collection and its finalizers, even if the collector is stopped. Not while a finalizer runs.
RT_RUNS_LUA void rt_collect(void);

// As if so many more kilobytes had been allocated; 0 is one step. Returns whether a collection ended.
RT_RUNS_LUA bool rt_collect_step(int64_t kilobytes);

// Calls every finalizer that is left, the latest first, as the state closes.
RT_RUNS_LUA void rt_finalize_all(void);

bool rt_is_finalizing(void);
bool rt_collector_is_running(void);
void rt_set_collector_running(bool is_running);

// How far the heap may grow between collections, as a percentage. Returns the previous one.
int rt_set_collector_pause(int percent);

#endif
