/* A program that holds every case in packet_cases against the reference, and prints what differs.
 * It is built for each instruction set, and its argument is the elements to try for a case. */
#include "packet/cases.h"
#include "packet/operands.h"
#include "packet/reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_LANES = 64, MAX_BYTES = 8 * MAX_LANES, UNTOUCHED = 0xa5 };

/* One call of a case's function. */
typedef struct trial {
    const packet_case *test;
    int round, n;
    unsigned char *operands[3], *out;
    weft_number values[MAX_LANES][3];
    int expected_count; /* of elements written */
    weft_number expected[MAX_LANES];
} trial;

/* The first byte of a page that cannot be touched. */
static unsigned char *forbidden;

static bool is(const trial *t, const char *name)
{
    return !strcmp(t->test->name, name);
}

static unsigned char *element(const trial *t, int operand, int lane)
{
    return t->operands[operand] + lane * weft_type_size(t->test->types[operand]);
}

static void set(trial *t, int operand, int lane, weft_number value)
{
    weft_number_store(element(t, operand, lane), value, t->test->types[operand]);
}

/* Makes the cases that chance would seldom make for a whole packet. */
static void steer_lane(trial *t, int lane)
{
    const packet_case *test = t->test;
    weft_type type = test->types[0];
    weft_number a = reference_read(element(t, 0, lane), type);
    weft_number b = reference_read(element(t, 1, lane), test->types[1]);
    if (test->divisor) {
        set(t, 1, lane, (weft_number){.integer = test->divisor});
    } else if (is(t, "gather")) {
        set(t, 1, lane, (weft_number){.integer = (int)(random_bits() % MAX_LANES) - MAX_LANES / 2});
    } else if (is(t, "any") || is(t, "all")) {
        *element(t, 0, lane) = is(t, "all") != (t->round % 2 && lane == t->n);
    } else if (test->op == WEFT_OP_FMA && t->round % 2) {
        a.real = isnormal(a.real) && t->round % 4 == 1 ? ldexp(a.real, -ilogb(a.real)) : a.real;
        set(t, 0, lane, a);
        set(t, 2, lane, (weft_number){.real = ldexp(-a.real * b.real, (int)(random_bits() % 3))});
    } else if (test->op >= WEFT_OP_FLOOR_DIVIDE && t->round % 2 &&
               (type == WEFT_I64 || type == WEFT_U64)) {
        int64_t limit = INT64_C(1) << (t->round % 4 == 1 ? 53 : 54);
        for (int i = 0; i < 2; i++) {
            int64_t value = (i ? b : a).integer % limit;
            set(t, i, lane, (weft_number){.integer = type == WEFT_U64 ? llabs(value) : value});
        }
    } else if (!strncmp(test->name, "reduce", 6) && t->round % 2 &&
               weft_type_is(type, WEFT_KIND_FLOAT)) {
        set(t, 0, lane, (weft_number){.real = (double)(int64_t)random_bits()});
    } else if (test->types[1] == test->types[0] && random_bits() % 8 == 0) {
        memcpy(element(t, 1, lane), element(t, 0, lane), weft_type_size(type));
    }
}

static void fill_operands(trial *t)
{
    const packet_case *test = t->test;
    for (int lane = 0; lane < (is(t, "gather") ? MAX_LANES : test->lanes); lane++) {
        for (int i = 0; i < 3; i++)
            random_element(element(t, i, lane), test->types[i]);
        steer_lane(t, lane);
        for (int i = 0; i < 3; i++)
            t->values[lane][i] = reference_read(element(t, i, lane), test->types[i]);
    }
}

static weft_number reduce(const trial *t, weft_op op, int lane, int stride)
{
    if (stride == t->test->lanes)
        return t->values[lane][0];
    weft_number halves[3] = {reduce(t, op, lane, 2 * stride),
                             reduce(t, op, lane + stride, 2 * stride)};
    return reference_apply(op, t->test->result, t->test->result, halves);
}

static weft_number expect_function(const trial *t, int lane)
{
    static const struct {
        const char *name;
        weft_op op;
    } reductions[] = {{"reduce_add", WEFT_OP_ADD},
                      {"reduce_min", WEFT_OP_MIN},
                      {"reduce_max", WEFT_OP_MAX},
                      {"any", WEFT_OP_OR},
                      {"all", WEFT_OP_AND}};
    int lanes = t->test->lanes, shuffled = (3 * lane + 1) % (2 * lanes);
    for (size_t i = 0; i < sizeof reductions / sizeof *reductions; i++)
        if (is(t, reductions[i].name))
            return reduce(t, reductions[i].op, 0, 1);
    if (is(t, "iota") || is(t, "first"))
        return weft_number_cast((weft_number){.integer = is(t, "iota") ? lane : lane < t->n},
                                WEFT_I64, t->test->result);
    if (is(t, "broadcast") || is(t, "lane"))
        return t->values[is(t, "lane") ? t->n : 0][0];
    if (is(t, "set_lane") && lane == t->n)
        return t->values[0][1];
    if (is(t, "shuffle"))
        return t->values[shuffled % lanes][shuffled / lanes];
    if (is(t, "gather"))
        return t->values[MAX_LANES / 2 + t->values[lane][1].integer][0];
    return is(t, "load_first") && lane >= t->n ? (weft_number){0} : t->values[lane][0];
}

static weft_number expect(const trial *t, int lane)
{
    const packet_case *test = t->test;
    const weft_number *x = t->values[lane];
    switch (test->op) {
    case WEFT_OP_COUNT: return expect_function(t, lane);
    case WEFT_OP_SELECT: return x[0].integer ? x[1] : x[2];
    case WEFT_OP_BITCAST: return reference_read(element(t, 0, lane), test->result);
    default: return reference_apply(test->op, test->types[0], test->result, x);
    }
}

/* Puts a partial access hard against the forbidden page, and a stream where it is just aligned. */
static void call(trial *t)
{
    size_t size = weft_type_size(t->test->result), bytes = (size_t)t->expected_count * size;
    unsigned char *a = t->operands[0];
    t->out = forbidden - (size_t)3 * MAX_BYTES + 1;
    if (is(t, "load_first"))
        a = memcpy(forbidden - t->n * size, a, t->n * size);
    else if (is(t, "store_first") && t->round % 2)
        t->out = forbidden - bytes;
    else if (is(t, "stream"))
        t->out--;
    else if (is(t, "gather"))
        a = element(t, 0, MAX_LANES / 2);
    memset(t->out - 1, UNTOUCHED, t->out + bytes == forbidden ? bytes + 1 : bytes + 2);
    t->test->function(t->out, a, t->operands[1], t->operands[2], t->n);
}

static bool complain(const trial *t, int lane, const char *fault, weft_number got)
{
    const packet_case *test = t->test;
    const weft_number *x = t->values[lane];
    printf("%s of %s and %s to %sx%d, n = %d, lane %d: %s: %" PRIx64 " for %" PRIx64
           ", from %" PRIx64 " %" PRIx64 " %" PRIx64 "\n",
           test->name, weft_types[test->types[0]].tag, weft_types[test->types[1]].tag,
           weft_types[test->result].tag, test->lanes, t->n, lane, fault, got.integer,
           t->expected[lane].integer, x[0].integer, x[1].integer, x[2].integer);
    return false;
}

static bool verify(const trial *t)
{
    weft_type type = t->test->result;
    const unsigned char *at = t->out;
    for (int lane = 0; lane < t->expected_count; lane++, at += weft_type_size(type)) {
        /* A bool must be stored as exactly 0 or 1. */
        weft_number got = reference_read(at, type == WEFT_BOOL ? WEFT_U8 : type);
        bool both_nan =
            weft_type_is(type, WEFT_KIND_FLOAT) && isnan(got.real) && isnan(t->expected[lane].real);
        if (got.integer != t->expected[lane].integer && !both_nan)
            return complain(t, lane, "wrong value", got);
    }
    if (t->out[-1] != UNTOUCHED || (at != forbidden && *at != UNTOUCHED))
        return complain(t, 0, "stray write", (weft_number){0});
    return true;
}

static bool check(const packet_case *test, int elements)
{
    static _Alignas(8) unsigned char storage[3][MAX_BYTES + 8];
    trial t = {.test = test, .operands = {storage[0] + 1, storage[1] + 3, storage[2] + 5}};
    bool takes_count = strstr(test->name, "first");
    int rounds = elements / test->lanes + (test->op == WEFT_OP_COUNT ? 2 * test->lanes + 2 : 0);
    for (t.round = 0; t.round < rounds; t.round++) {
        t.n = t.round / 2 % (test->lanes + takes_count);
        t.expected_count = is(&t, "store_first") ? t.n : test->lanes;
        fill_operands(&t);
        for (int lane = 0; lane < t.expected_count; lane++)
            t.expected[lane] = expect(&t, lane);
        call(&t);
        if (!verify(&t))
            return false;
    }
    return true;
}

int main(int count, char **arguments)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (count != 2 || pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE))
        return 2;
    forbidden = pages + page;
    int elements = (int)strtol(arguments[1], NULL, 10), cases = 0, failures = 0;
    for (const packet_case *test = packet_cases; test->name; test++, cases++)
        failures += !check(test, test->op == WEFT_OP_FMA ? 32 * elements : elements);
    printf("%d of %d cases differ\n", failures, cases);
    return failures || !cases;
}
