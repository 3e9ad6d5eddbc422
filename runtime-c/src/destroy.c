// Freeing objects whose count has reached zero.
//
// It recurses a few levels, which is fastest, and sets aside whatever lies deeper.
#include "references.h"

#define MAX_DEPTH 24

// The context of these is the depth.
static void dismantle(Object *object, void *depth);

RT_INLINE void release_child(Value child, void *depth) {
    if (!rt_is_counted(child) || --child.as.object->count != 0) return;
    if (child.tag == TAG_STRING)
        rt_free_string(child.as.string);
    else
        dismantle(child.as.object, depth);
}

static void dismantle(Object *object, void *depth) {
    if (RT_UNLIKELY((uintptr_t)depth >= MAX_DEPTH) && rt_push_object(&rt->deferred, object)) return;
    depth = (void *)((uintptr_t)depth + 1);
    if (RT_UNLIKELY(object->kind == KIND_COROUTINE))
        rt_coroutine_clear((Coroutine *)object, release_child, depth);
    else
        rt_visit_fields(object, release_child, depth);
    rt_free_shell(object);
}

static RT_NOINLINE void destroy_container(Object *object) {
    dismantle(object, NULL);
    while (RT_UNLIKELY(rt->deferred.count > 0)) dismantle(rt->deferred.objects[--rt->deferred.count], NULL);
}

void rt_destroy(Object *object) {
    if (object->kind == KIND_STRING)
        rt_free_string((String *)object);
    else
        destroy_container(object);
}
