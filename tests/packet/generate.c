/* Each case is a function that loads, calls and stores, and a row that describes it. */
#include "packet/generate.h"

#include "packet/cases.h"
#include "packet/packet.h"

typedef struct generator {
    weft_arena *arena;
    int lanes, count;
    bool is_device;
    weft_text functions, rows;
} generator;

/* In a pattern, $ is the result's packet type, @ is its one-lane form, and A, B and C load the
 * operands. */
static void add_case(generator *g, packet_case test, const char *pattern)
{
    weft_text *text = &g->functions;
    weft_text_print(text, "%s void case_%d(void *out, const void *a, const void *b, ",
                    g->is_device ? "__global__" : "static", g->count);
    weft_text_add(text, "const void *c, int n)\n{\n    ");
    for (const char *c = pattern; *c; c++) {
        if (*c == '$' || *c == '@')
            weft_text_print(text, "%sx%d", weft_types[test.result].tag, *c == '$' ? g->lanes : 1);
        else if (*c >= 'A' && *c <= 'C')
            weft_text_print(text, "load_%sx%d(%c)", weft_types[test.types[*c - 'A']].tag, g->lanes,
                            *c - 'A' + 'a');
        else
            weft_text_append(text, c, 1);
    }
    weft_text_add(text, ";\n}\n");
    weft_text_print(&g->rows, "    {\"%s\", %d, {%d, %d, %d}, %d, %d, %d, case_%d},\n", test.name,
                    test.op, test.types[0], test.types[1], test.types[2], test.result, g->lanes,
                    test.divisor, g->count++);
}

static packet_case case_of(const char *name, weft_op op, weft_type type)
{
    return (packet_case){.name = name, .op = op, .types = {type, type, type}, .result = type};
}

static void add_conversions(generator *g, weft_op op, weft_type from)
{
    packet_case test = case_of(weft_ops[op].name, op, from);
    for (test.result = WEFT_BOOL; test.result <= WEFT_F64; test.result++)
        if (op == WEFT_OP_CAST ||
            (test.result != WEFT_BOOL && weft_type_size(test.result) == weft_type_size(from)))
            add_case(g, test,
                     weft_format(g->arena, "store_$(out, %s_$_from_%s(A))", test.name,
                                 weft_types[from].tag));
}

static void add_op(generator *g, weft_op op, weft_type type)
{
    static const char *const operands[] = {"", "A", "A, B", "A, B, C"};
    packet_case test = case_of(weft_ops[op].name, op, type);
    if (op == WEFT_OP_SELECT)
        test.types[0] = WEFT_BOOL;
    if (weft_ops[op].result == WEFT_RESULT_BOOL)
        test.result = WEFT_BOOL;
    add_case(g, test,
             weft_format(g->arena, "store_$(out, %s_%sx%d(%s))", test.name, weft_types[type].tag,
                         g->lanes, operands[weft_ops[op].arity]));
    if (op < WEFT_OP_FLOOR_DIVIDE || op > WEFT_OP_FMOD)
        return;
    static const int divisors[] = {7, 8, -3};
    test.divisor = divisors[(op + type + (unsigned)__builtin_ctz((unsigned)g->lanes)) % 3];
    add_case(g, test,
             weft_format(g->arena, "store_$(out, %s_$(A, broadcast_$((@)%d)))", test.name,
                         test.divisor));
}

static bool is_half(weft_type type)
{
    return weft_types[type].computed != type;
}

static void add_ops(generator *g, weft_type type)
{
    weft_op last = weft_type_is(type, WEFT_KIND_FLOAT) ? WEFT_OP_SQRT : WEFT_OP_POW;
    for (weft_op op = 0; op <= (is_half(type) ? WEFT_OP_SELECT : last); op++) {
        if (!weft_type_is(type, weft_ops[op].kinds) || (op == WEFT_OP_MUL_HIGH && type != WEFT_U32))
            continue;
        if (weft_ops[op].result == WEFT_RESULT_GIVEN)
            add_conversions(g, op, type);
        else
            add_op(g, op, type);
    }
}

static void add_functions(generator *g, weft_type type)
{
    static const struct {
        const char *name;
        weft_kind kinds;
        const char *pattern;
    } functions[] = {
        {"broadcast", WEFT_KIND_REAL, "store_$(out, broadcast_$(load_@(a)))"},
        {"lane", WEFT_KIND_REAL, "store_$(out, broadcast_$(lane_$(A, n)))"},
        {"set_lane", WEFT_KIND_REAL, "store_$(out, set_lane_$(A, n, load_@(b)))"},
        {"load_first", WEFT_KIND_REAL, "store_$(out, load_first_$(a, n))"},
        {"store_first", WEFT_KIND_REAL, "store_first_$(out, A, n)"},
        {"stream", WEFT_KIND_REAL, "prefetch(a); stream_$(out, A); stream_fence()"},
        {"first", WEFT_KIND_BOOL, "store_$(out, first_$(n))"},
        {"any", WEFT_KIND_BOOL, "store_$(out, broadcast_$(any_$(not_$(not_$(A)))))"},
        {"all", WEFT_KIND_BOOL, "store_$(out, broadcast_$(all_$(A)))"},
        {"iota", WEFT_KIND_NUMBER, "store_$(out, iota_$())"},
        {"reduce_add", WEFT_KIND_NUMBER, "store_$(out, broadcast_$(reduce_add_$(A)))"},
        {"reduce_min", WEFT_KIND_NUMBER, "store_$(out, broadcast_$(reduce_min_$(A)))"},
        {"reduce_max", WEFT_KIND_NUMBER, "store_$(out, broadcast_$(reduce_max_$(A)))"},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (is_half(type) ? functions[i].kinds == WEFT_KIND_REAL
                          : weft_type_is(type, functions[i].kinds))
            add_case(g, case_of(functions[i].name, WEFT_OP_COUNT, type), functions[i].pattern);

    weft_text lanes = {.arena = g->arena};
    for (int lane = 0; lane < g->lanes; lane++)
        weft_text_print(&lanes, ", %d", (3 * lane + 1) % (2 * g->lanes));
    add_case(g, case_of("shuffle", WEFT_OP_COUNT, type),
             weft_format(g->arena, "store_$(out, shuffle_$(A, B%s))", lanes.bytes));

    packet_case gather = case_of("gather", WEFT_OP_COUNT, type);
    for (gather.types[1] = WEFT_I32; gather.types[1] <= WEFT_I64; gather.types[1]++)
        add_case(g, gather,
                 weft_format(g->arena, "store_$(out, gather_$_by_%s(a, B))",
                             weft_types[gather.types[1]].tag));
}

const char *generate_cases(weft_arena *arena, int lanes, bool is_device)
{
    generator g = {.arena = arena,
                   .lanes = lanes,
                   .is_device = is_device,
                   .functions = {.arena = arena},
                   .rows = {.arena = arena}};
    for (weft_type type = WEFT_BOOL; type <= WEFT_F64; type++) {
        add_ops(&g, type);
        add_functions(&g, type);
    }
    weft_text unit = {.arena = arena};
    weft_packet_source_for(&unit, g.functions.bytes);
    weft_text_add(&unit, g.functions.bytes);
    if (!is_device)
        weft_text_print(&unit,
                        "#include \"packet/cases.h\"\n"
                        "const packet_case packet_cases[] = {\n%s    {0}};\n",
                        g.rows.bytes);
    return unit.bytes;
}
