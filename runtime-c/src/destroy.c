// Freeing objects whose count has reached zero.
//
//   destroy(object): for each object it refers to: count--, and destroy it if that leaves 0; then free it
//
// The depth of Lua data must not decide that of the C stack. So dead children wait their turn in a small
// stack. When that is full they are destroyed by recursion, and when the recursion is deep they are set
// aside in a list that can grow.
#include "references.h"

#define MAX_WAITING 32
#define MAX_DEPTH 8

typedef struct Waiting {
    Object **objects;
    size_t count;
    uintptr_t depth;
} Waiting;

static void dismantle(Object *object, uintptr_t depth);

static RT_NOINLINE void dismantle_deeper(Object *object, uintptr_t depth) {
    if (depth < MAX_DEPTH || !rt_push_object(&rt->deferred, object)) dismantle(object, depth + 1);
}

// Whether that leaves a container to be dismantled.
RT_INLINE bool release_leaves_container(Value child) {
    if (!rt_is_counted(child) || --child.as.object->count != 0) return false;
    if (child.tag == TAG_STRING) rt_free_string(child.as.string);
    return child.tag != TAG_STRING;
}

RT_INLINE void release_child(Value child, void *context) {
    Waiting *waiting = context;
    if (!release_leaves_container(child)) return;
    if (RT_LIKELY(waiting->count < MAX_WAITING))
        waiting->objects[waiting->count++] = child.as.object;
    else
        dismantle_deeper(child.as.object, waiting->depth);
}

static void release_child_of_coroutine(Value child, void *depth) {
    if (release_leaves_container(child)) dismantle_deeper(child.as.object, (uintptr_t)depth);
}

static void dismantle(Object *object, uintptr_t depth) {
    Object *objects[MAX_WAITING];
    Waiting waiting = {objects, 0, depth};
    for (;;) {
        if (RT_LIKELY(object->kind == KIND_TABLE)) {
            rt_visit_table((Table *)object, release_child, &waiting);
            rt_free_table((Table *)object);
        } else {
            if (RT_UNLIKELY(object->kind == KIND_COROUTINE))
                rt_coroutine_clear((Coroutine *)object, release_child_of_coroutine, (void *)depth);
            else
                rt_visit_fields(object, release_child, &waiting);
            rt_free_shell(object);
        }
        if (waiting.count > 0)
            object = objects[--waiting.count];
        else if (RT_UNLIKELY(rt->deferred.count > 0) && depth == 0)
            object = rt->deferred.objects[--rt->deferred.count];
        else
            return;
    }
}

void rt_destroy(Object *object) {
    RT_ASSERT(object->count == 0);
    if (object->kind == KIND_STRING)
        rt_free_string((String *)object);
    else
        dismantle(object, 0);
}
