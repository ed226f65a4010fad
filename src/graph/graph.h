/* The tensor graph: an immutable, interned DAG of a few primitives.
 *
 * Constructors take operands that already agree in type and shape; promotion, broadcasting and
 * users' errors belong to ops/. A complex value is always a COMPLEX node over two real ones, so no
 * other node does complex arithmetic. A float16 or bfloat16 node is computed in float32, and only a
 * CAST or an output rounds it. */
#ifndef WEFT_GRAPH_GRAPH_H
#define WEFT_GRAPH_GRAPH_H

#include "base/callee.h"
#include "base/op.h"
#include "index/layout.h"

typedef struct weft_node weft_node;
typedef struct weft_sites weft_sites;

typedef enum weft_node_kind {
    WEFT_NODE_INPUT,       /* one real part of a tensor that a run binds */
    WEFT_NODE_SCALAR,      /* one real part of a scalar that a run binds */
    WEFT_NODE_CONSTANT,    /* the same number everywhere */
    WEFT_NODE_TABLE,       /* numbers known when planning, in C order */
    WEFT_NODE_INDEX,       /* an integer or a truth that depends on the position alone */
    WEFT_NODE_MAP,         /* a scalar op at each position */
    WEFT_NODE_VIEW,        /* the operand, read through an index map */
    WEFT_NODE_GATHER,      /* the second operand, read through a map that the first takes part in */
    WEFT_NODE_REDUCE,      /* a fold along some axes; only RESULT nodes read it */
    WEFT_NODE_RESULT,      /* one member of a fold's state */
    WEFT_NODE_CALL,        /* a user's function at each position but along the last axis */
    WEFT_NODE_PARAMETER,   /* an argument of a reducer's expressions */
    WEFT_NODE_SITE,        /* a whole field at one site; see sites.h */
    WEFT_NODE_COMPLEX,     /* a real and an imaginary part */
    WEFT_NODE_MATERIALIZE, /* the operand, stored: a fusion barrier */
    WEFT_NODE_BULK,        /* an operation on whole tensors; only OUTCOME nodes read it */
    WEFT_NODE_OUTCOME,     /* one real part of one of its results */
    WEFT_NODE_EITHER       /* one value as a fusable node and as an OUTCOME; lowering picks one */
} weft_node_kind;

enum { WEFT_MAX_STATE = 8 };

/* How a fold combines values. Its expressions are rank-0 MAP nodes over constants and parameters.
 * Parameters 0..count-1 are the state. In `step` the next ones are the fold's operands at one
 * position, later in C order than any that this state has seen along the same innermost axis. In
 * `merge` they are another state, from positions anywhere. */
typedef struct weft_reducer {
    const char *name; /* static text */
    int64_t count;
    int64_t exact;    /* nonzero if the order of the operands cannot change the result */
    int64_t in_order; /* nonzero to fold one element after another, in C order */
    const weft_node *identity[WEFT_MAX_STATE]; /* constants */
    const weft_node *step[WEFT_MAX_STATE];
    const weft_node *merge[WEFT_MAX_STATE];
} weft_reducer;

/* Each has a row in lowering's table, and may have a struct of details in graph/details.h. */
typedef enum weft_bulk_kind {
    WEFT_BULK_UPDATE,
    WEFT_BULK_JOIN,
    WEFT_BULK_PRODUCT,
    WEFT_BULK_CUSTOM,
    WEFT_BULK_KERNEL,
    WEFT_BULK_POINTS,
    WEFT_BULK_SCAN,
    WEFT_BULK_SCATTER,
    WEFT_BULK_HALO,
    WEFT_BULK_ALL_REDUCE,
    WEFT_BULK_KIND_COUNT
} weft_bulk_kind;

enum { WEFT_MAX_RESULTS = WEFT_MAX_POINT_FIELDS + 1 };

/* An operation that needs its operands in memory, and leaves its results there. */
typedef struct weft_bulk {
    weft_bulk_kind kind;
    int count; /* of results */
    const char *name;
    weft_type types[WEFT_MAX_RESULTS];
    const weft_shape *shapes[WEFT_MAX_RESULTS];
    const void *details; /* with no padding, since they are compared as bytes */
    size_t detail_bytes;
} weft_bulk;

struct weft_node {
    weft_node_kind kind;
    weft_type type;
    const weft_shape *shape; /* interned, but a run adds nodes to a plan's in a second graph */
    int count;
    const weft_node *const *operands;

    weft_op op;           /* MAP */
    int number;           /* INPUT, SCALAR: which input; RESULT, PARAMETER, OUTCOME: which one */
    int part;             /* INPUT, SCALAR, OUTCOME: 0 for real, 1 for imaginary */
    uint32_t axes;        /* REDUCE: a bit for each axis folded, which the result lacks */
    weft_number constant; /* CONSTANT; GATHER: the number of positions */
    const weft_number *table;     /* TABLE */
    const weft_index *const *map; /* VIEW, GATHER: one for each axis of the source; INDEX: one */
    const weft_reducer *reducer;  /* REDUCE */
    const weft_node *whole;       /* SITE; INDEX: the key of a lasting one */
    const weft_sites *sites;      /* interned; NULL unless it depends on a SITE */
    bool has_field_data;          /* it depends on a field, and not on coordinates alone */
    const weft_bulk *bulk;        /* BULK */
    const weft_callee *callee;    /* CALL */
};

/* Start one with weft_dag_start(). */
typedef struct weft_dag {
    weft_arena *arena;
    weft_pool pool;
    weft_map nodes, attributes, wholes;
} weft_dag;

void weft_dag_start(weft_dag *dag, weft_arena *arena);

/* One shared copy of some bytes, so that nodes can compare their attributes by address. */
const void *weft_dag_intern(weft_dag *dag, const void *bytes, size_t size);
/* The shared node with these operands and attributes, with nothing folded. */
const weft_node *weft_node_intern(weft_dag *dag, weft_node node);

/* The variable for one axis of `shape`, from which index maps are written. */
const weft_index *weft_dag_axis(weft_dag *dag, const weft_shape *shape, int axis);

/* These two accept complex types. A scalar's type is bool, int64, float64 or complex128. */
const weft_node *weft_node_input(weft_dag *dag, int number, weft_type type,
                                 const weft_shape *shape);
const weft_node *weft_node_scalar(weft_dag *dag, int number, weft_type type);

/* The numbers are already values of `type`, as weft_number_cast() makes them. */
const weft_node *weft_node_constant(weft_dag *dag, weft_type type, const weft_shape *shape,
                                    weft_number value);
const weft_node *weft_node_table(weft_dag *dag, weft_type type, const weft_shape *shape,
                                 const weft_number *values);
/* `type` is an integer type that holds the index's range, or bool for "is not zero". A SELECT on
 * such a bool costs nothing wherever loops can be cut so that it is constant. */
const weft_node *weft_node_index(weft_dag *dag, weft_type type, const weft_shape *shape,
                                 const weft_index *index);
/* One that stays an INDEX node, apart from those of any other key, however narrow its range. So the
 * graph has one structure on every rank. */
const weft_node *weft_node_lasting_index(weft_dag *dag, weft_type type, const weft_shape *shape,
                                         const weft_index *index, const weft_node *key);

/* Any op but CAST and BITCAST. Operands past its arity are NULL. */
const weft_node *weft_node_map(weft_dag *dag, weft_op op, const weft_node *a, const weft_node *b,
                               const weft_node *c);
/* a * b + sum as one term of a contraction: an FMA, but a zero result may have either sign. It is a
 * MAP node whose `number` is 1. */
const weft_node *weft_node_add_product(weft_dag *dag, const weft_node *a, const weft_node *b,
                                       const weft_node *sum);
/* Accepts complex types too; a complex number becomes a real one by losing its imaginary part.
 * A cast of a 16-bit float to its own type rounds it. */
const weft_node *weft_node_cast(weft_dag *dag, const weft_node *a, weft_type type);
/* Whether it is sure to have no more bits than its type can store. */
bool weft_node_is_rounded(const weft_node *a);
/* From a 16-bit float to float32 or back, with no rounding, so that a step can store the value. It
 * is a cast whose `number` is 1. */
const weft_node *weft_node_retype(weft_dag *dag, const weft_node *a, weft_type type);
const weft_node *weft_node_bitcast(weft_dag *dag, const weft_node *a, weft_type type);

/* Element `i` of the result is element (map[0](i), map[1](i), ...) of `a`, which may be complex.
 * The map must stay within `a` for every `i`: padding is a clamped view under a SELECT. */
const weft_node *weft_node_view(weft_dag *dag, const weft_node *a, const weft_shape *shape,
                                const weft_index *const *map);
/* A view with the shape of `position`, whose map has one more variable after that shape's axes. At
 * each element the variable has the value of `position`, an int32 or int64 in 0..count-1. */
const weft_node *weft_node_gather(weft_dag *dag, const weft_node *a, const weft_node *position,
                                  int64_t count, const weft_index *const *map);

const weft_node *weft_node_parameter(weft_dag *dag, int number, weft_type type);
/* Folds `count` real operands of one shape. Unused members of `reducer` are zero. */
const weft_node *weft_node_reduce(weft_dag *dag, const weft_reducer *reducer, uint32_t axes,
                                  int count, const weft_node *const *operands);
const weft_node *weft_node_result(weft_dag *dag, const weft_node *fold, int member);

/* The last axis of each input field holds its components, and that of the result holds those of all
 * the outputs. A context follows the fields, as a MATERIALIZE node with one axis. */
const weft_node *weft_node_call(weft_dag *dag, const weft_callee *callee, int count,
                                const weft_node *const *operands);

const weft_node *weft_node_complex(weft_dag *dag, const weft_node *real,
                                   const weft_node *imaginary);
const weft_node *weft_node_materialize(weft_dag *dag, const weft_node *a);
/* The same in C order, so that how `a` was made cannot change the order of a later fold. It is a
 * MATERIALIZE node whose `number` is 1. */
const weft_node *weft_node_settle(weft_dag *dag, const weft_node *a);

/* The operands may have any shapes and types, complex ones too. `bulk` is copied, but its name
 * must last as long as the graph. */
const weft_node *weft_node_bulk(weft_dag *dag, const weft_bulk *bulk, int count,
                                const weft_node *const *operands);
/* One result of a BULK node, which may be complex. */
const weft_node *weft_node_outcome(weft_dag *dag, const weft_node *bulk, int result);
/* `outcome` comes from weft_node_outcome(), and `fused` has its shape, its type and its meaning. */
const weft_node *weft_node_either(weft_dag *dag, const weft_node *fused, const weft_node *outcome);

typedef WEFT_LIST(const weft_node *) weft_nodes;

/* Every node that the roots reach, operands first, in an order that structure alone decides. */
weft_nodes weft_nodes_in_order(weft_arena *arena, int count, const weft_node *const *roots);
void weft_nodes_print(weft_text *text, weft_nodes nodes);
/* What it does, for a message. */
const char *weft_node_describe(weft_arena *arena, const weft_node *node);
/* Raises an internal error if a node breaks its rules. */
void weft_node_verify(weft_arena *arena, const weft_node *node);

#endif
