// The math library, with the functions of Lua 5.2 that usual builds of PUC Lua keep.
#include <math.h>
#include <time.h>

#include "intrinsics.h"
#include "libraries.h"

#define PI 3.141592653589793238462643383279502884

#define FLOAT_FUNCTION(name)                                                                                 \
    RT_BUILTIN(math, name) { return rt_float(name(rt_check_number(args, 1))); }

FLOAT_FUNCTION(acos)
FLOAT_FUNCTION(asin)
FLOAT_FUNCTION(cos)
FLOAT_FUNCTION(cosh)
FLOAT_FUNCTION(exp)
FLOAT_FUNCTION(log10)
FLOAT_FUNCTION(sin)
FLOAT_FUNCTION(sinh)
FLOAT_FUNCTION(sqrt)
FLOAT_FUNCTION(tan)
FLOAT_FUNCTION(tanh)

RT_BUILTIN(math, deg) { return rt_float(rt_check_number(args, 1) * (180.0 / PI)); }
RT_BUILTIN(math, rad) { return rt_float(rt_check_number(args, 1) * (PI / 180.0)); }

RT_BUILTIN(math, atan) {
    double y = rt_check_number(args, 1);
    return rt_float(atan2(y, rt_optional_number(args, 2, 1)));
}

RT_BUILTIN(math, pow) {
    double base = rt_check_number(args, 1);
    return rt_float(pow(base, rt_check_number(args, 2)));
}

RT_BUILTIN(math, log) {
    double number = rt_check_number(args, 1);
    if (rt_argument_is_nil(args, 2)) return rt_float(log(number));
    double base = rt_check_number(args, 2);
    return rt_float(base == 2 ? log2(number) : base == 10 ? log10(number) : log(number) / log(base));
}

RT_BUILTIN(math, frexp) {
    int exponent;
    double fraction = frexp(rt_check_number(args, 1), &exponent);
    return rt_results2(rt_float(fraction), rt_int(exponent));
}

RT_BUILTIN(math, ldexp) {
    double fraction = rt_check_number(args, 1);
    return rt_float(ldexp(fraction, (int)rt_check_integer(args, 2)));
}

RT_BUILTIN(math, abs) {
    if (!rt_argument_is(args, 1, TAG_INT)) return rt_float(fabs(rt_check_number(args, 1)));
    int64_t integer = args.items[0].as.integer;
    return rt_int(integer < 0 ? rt_int_unm(integer) : integer);
}

// A float that is beyond the integers is already whole.
RT_BUILTIN(math, floor) {
    if (rt_argument_is(args, 1, TAG_INT)) return rt_argument(args, 1);
    double number = rt_check_number(args, 1);
    return rt_float_fits(number) ? rt_int(rt_float_round_down(number)) : rt_float(number);
}

RT_BUILTIN(math, ceil) {
    if (rt_argument_is(args, 1, TAG_INT)) return rt_argument(args, 1);
    double number = rt_check_number(args, 1);
    return rt_float_fits(number) ? rt_int(rt_float_round_up(number)) : rt_float(number);
}

RT_BUILTIN(math, modf) {
    if (rt_argument_is(args, 1, TAG_INT)) return rt_results2(rt_argument(args, 1), rt_float(0));
    double number = rt_check_number(args, 1);
    if (!rt_float_fits(number)) return rt_results2(rt_float(number), rt_float(isnan(number) ? number : 0));
    double whole = (double)(int64_t)number;
    return rt_results2(rt_int((int64_t)number), rt_float(number == whole ? 0 : number - whole));
}

RT_BUILTIN(math, fmod) {
    if (rt_argument_is(args, 1, TAG_INT) && rt_argument_is(args, 2, TAG_INT)) {
        int64_t divisor = args.items[1].as.integer;
        if (divisor == 0) rt_argument_error(2, "zero");
        return rt_int(divisor == -1 ? 0 : args.items[0].as.integer % divisor);
    }
    double divisor = rt_check_number(args, 2); // first, as PUC Lua blames it first
    return rt_float(fmod(rt_check_number(args, 1), divisor));
}

RT_INLINE bool is_less(Borrowed a, Borrowed b) {
    return rt_is_number(a) && rt_is_number(b) ? rt_number_lt(a, b) : rt_lt(a, b);
}

RT_BUILTIN(math, min) {
    Value least = rt_check_any(args, 1);
    for (int i = 2; i <= args.count; i++)
        if (is_less(rt_argument(args, i), least)) least = rt_argument(args, i);
    return rt_retain(least);
}

RT_BUILTIN(math, max) {
    Value greatest = rt_check_any(args, 1);
    for (int i = 2; i <= args.count; i++)
        if (is_less(greatest, rt_argument(args, i))) greatest = rt_argument(args, i);
    return rt_retain(greatest);
}

RT_BUILTIN(math, tointeger) {
    int64_t integer;
    return rt_to_integer(rt_check_any(args, 1), &integer) ? rt_int(integer) : rt_nil();
}

RT_BUILTIN(math, type) {
    Value value = rt_check_any(args, 1);
    return rt_is_number(value) ? rt_retain(rt_string(rt->number_kinds[value.tag - TAG_INT])) : rt_nil();
}

RT_BUILTIN(math, ult) {
    uint64_t left = (uint64_t)rt_check_integer(args, 1);
    return rt_bool(left < (uint64_t)rt_check_integer(args, 2));
}

RT_INLINE uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

// Blackman and Vigna's xoshiro256**.
RT_INLINE uint64_t random_bits(void) {
    uint64_t *state = rt->random;
    uint64_t a = state[0], b = state[1], c = state[2] ^ a, d = state[3] ^ b;
    state[0] = a ^ d;
    state[1] = b ^ c;
    state[2] = c ^ b << 17;
    state[3] = rotate_left(d, 45);
    return rotate_left(b * 5, 7) * 9;
}

double rt_random_float(void) { return (double)(int64_t)(random_bits() >> 11) * 0x1p-53; }

RT_INLINE int64_t project(uint64_t bits, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low, mask = span;
    for (int shift = 1; mask & (mask + 1); shift *= 2) mask |= mask >> shift;
    while ((bits & mask) > span) bits = random_bits();
    return rt_int_add(low, (int64_t)(bits & mask));
}

int64_t rt_random_between(int64_t low, int64_t high) { return project(random_bits(), low, high); }

RT_BUILTIN(math, random) {
    if (args.count == 0) return rt_float(rt_random_float());
    uint64_t bits = random_bits();
    if (args.count > 2) rt_error("wrong number of arguments");
    int64_t low = args.count == 2 ? rt_check_integer(args, 1) : 1, high = rt_check_integer(args, args.count);
    if (args.count == 1 && high == 0) return rt_int((int64_t)bits);
    if (low > high) rt_argument_error(1, "interval is empty");
    return rt_int(project(bits, low, high));
}

static void seed(int64_t first, int64_t second) {
    memcpy(rt->random, (uint64_t[]){(uint64_t)first, 0xff, (uint64_t)second, 0}, sizeof rt->random);
    for (int i = 0; i < 16; i++) random_bits();
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

RT_BUILTIN(math, randomseed) {
    int64_t first = args.count == 0 ? nanoseconds() : rt_check_integer(args, 1);
    int64_t second = args.count == 0 ? (int64_t)random_bits() : rt_optional_integer(args, 2, 0);
    seed(first, second);
    return rt_results2(rt_int(first), rt_int(second));
}

static const LibraryEntry functions[] = {
    RT_ENTRY(math, abs),
    RT_ENTRY(math, acos),
    RT_ENTRY(math, asin),
    RT_ENTRY(math, atan),
    {"atan2", &rt_builtin_math_atan},
    RT_ENTRY(math, ceil),
    RT_ENTRY(math, cos),
    RT_ENTRY(math, cosh),
    RT_ENTRY(math, deg),
    RT_ENTRY(math, exp),
    RT_ENTRY(math, floor),
    RT_ENTRY(math, fmod),
    RT_ENTRY(math, frexp),
    RT_ENTRY(math, ldexp),
    RT_ENTRY(math, log),
    RT_ENTRY(math, log10),
    RT_ENTRY(math, max),
    RT_ENTRY(math, min),
    RT_ENTRY(math, modf),
    RT_ENTRY(math, pow),
    RT_ENTRY(math, rad),
    RT_ENTRY(math, random),
    RT_ENTRY(math, randomseed),
    RT_ENTRY(math, sin),
    RT_ENTRY(math, sinh),
    RT_ENTRY(math, sqrt),
    RT_ENTRY(math, tan),
    RT_ENTRY(math, tanh),
    RT_ENTRY(math, tointeger),
    RT_ENTRY(math, type),
    RT_ENTRY(math, ult),
    {NULL, NULL},
};

void rt_open_math(void) {
    Table *library = rt_open_library("math", functions);
    rt_set_named_field(library, "huge", rt_float(HUGE_VAL));
    rt_set_named_field(library, "maxinteger", rt_int(INT64_MAX));
    rt_set_named_field(library, "mininteger", rt_int(INT64_MIN));
    rt_set_named_field(library, "pi", rt_float(PI));
    rt->number_kinds[0] = rt_constant("integer");
    rt->number_kinds[1] = rt_constant("float");
    seed(nanoseconds(), (int64_t)(intptr_t)library);
}
