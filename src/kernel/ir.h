/* Kernel IR: pure values, and the two forms of kernel that are made of them.
 *
 * Lowering gives a nest: parallel loops around stores, with each reduction as a FOLD value. It
 * knows no target. Scheduling turns a nest into a kernel, whose statements say where each value is
 * computed, in how many lanes, and by which task or work-item.
 *
 * Every load is within its buffer for the whole range of its variables, so none needs a guard. */
#ifndef WEFT_KERNEL_IR_H
#define WEFT_KERNEL_IR_H

#include "base/callee.h"
#include "base/op.h"
#include "index/index.h"
#include "kernel/launch.h"

typedef struct weft_ir weft_ir;
typedef struct weft_block weft_block;

enum { WEFT_MAX_LANES = 64, WEFT_MAX_MEMBERS = 8, WEFT_MAX_LOOPS = 32 };

typedef enum weft_space {
    WEFT_SPACE_BUFFER,  /* an argument, indexed by element */
    WEFT_SPACE_SCALAR,  /* an argument of one element */
    WEFT_SPACE_PRIVATE, /* a task's or a work-item's own */
    WEFT_SPACE_SHARED   /* a work-group's */
} weft_space;

typedef struct weft_memory {
    weft_space space;
    weft_type type;
    const char *name;
    int64_t begin, end; /* the indices that it spans */

    int slot;                 /* arguments: in the step program */
    int alignment;            /* indexed by element: bytes that divide the address of element 0 */
    bool is_dense;            /* buffers: the whole span may be read */
    bool may_alias;           /* buffers: another argument may be the same memory */
    bool is_halo;             /* buffers: other ranks fill it */
    const weft_number *table; /* buffers: the contents, if they are constant */
    int lanes;                /* in each packet, if it is indexed by packet; 0 if by element */
} weft_memory;

/* A variable over 0..extent-1, of which the loop runs [begin, end). */
typedef struct weft_loop {
    int64_t position, extent;
    const weft_index *begin, *end;
} weft_loop;

/* The outermost first. Those past the count are zero. */
typedef struct weft_loops {
    int64_t count;
    weft_loop items[WEFT_MAX_LOOPS];
} weft_loops;

/* A reducer, over PARAMETER values: the state, and then the operands or another state. */
typedef struct weft_combiner {
    const char *name;
    int count;
    bool is_exact;
    bool in_order; /* it takes one operand after another, in one way and one piece */
    const weft_ir *identity[WEFT_MAX_MEMBERS], *step[WEFT_MAX_MEMBERS], *merge[WEFT_MAX_MEMBERS];
} weft_combiner;

/* Once its order is fixed a fold has one loop. Position p then goes to accumulator p % ways, in
 * turn, and the accumulators meet in a tree: by halves on a CPU, and by neighbours on a GPU. */
typedef struct weft_fold {
    const weft_combiner *combiner;
    int64_t merges; /* nonzero if the operands are states */
    int64_t ways;   /* 0 until the order is fixed */
    weft_loops loops;
} weft_fold;

typedef enum weft_ir_kind {
    WEFT_IR_CONSTANT,
    WEFT_IR_INDEX,  /* an index as an integer, or as the truth of "is not zero" */
    WEFT_IR_OP,     /* with `number` set, an FMA from weft_ir_add_product() */
    WEFT_IR_LOAD,   /* `number` consecutive elements, or one packet of private or shared memory;
                     * in a kernel, a scalar operand may add to the index */
    WEFT_IR_GATHER, /* at the index plus each lane of the operand */
    WEFT_IR_CALL,   /* a user's function of its inputs' components, and then of loads that stand for
                     * the addresses of its context and of the status word, which a failure sets */
    WEFT_IR_RESULT, /* component `number` among a call's outputs */
    /* Only in nests: */
    WEFT_IR_FOLD,
    WEFT_IR_MEMBER, /* member `number` of a fold's state */
    WEFT_IR_PARAMETER,
    /* Only in kernels: */
    WEFT_IR_IOTA,
    WEFT_IR_BROADCAST,
    WEFT_IR_PACK,     /* an operand for each lane */
    WEFT_IR_LANE,     /* lane `number` of the operand */
    WEFT_IR_SHUFFLE,  /* lanes of two operands, picked by the pattern */
    WEFT_IR_EXCHANGE, /* the operand in the work-item whose index differs by the bit `number` */
    /* Only in hand-built kernels: */
    WEFT_IR_LOAD_FIRST,  /* CPUs: as many elements as the operand says, and then zeros */
    WEFT_IR_FROM_MEMBER, /* the first operand in the given member of a sub-group of `number` */
    WEFT_IR_PLACE,       /* an array or a variable itself, with access `number`, for a snippet */
    WEFT_IR_SNIPPET      /* given code, which runs where it stands; 0 lanes if it has no result */
} weft_ir_kind;

/* Statements in the target's dialect, which set `result` from `a0`, `a1` and so on. */
typedef struct weft_snippet {
    const char *name, *code;
} weft_snippet;

/* A line of the program that built a kernel. */
typedef struct weft_line {
    const char *file;
    int number;
} weft_line;

struct weft_ir {
    weft_ir_kind kind;
    weft_type type;
    int lanes, count;
    const weft_ir *const *operands;

    weft_op op;
    int number;
    weft_number constant;
    const weft_index *index;
    const weft_memory *memory;
    const weft_fold *fold;
    const uint8_t *pattern;
    const weft_snippet *snippet;
    const weft_callee *callee;

    uint64_t variables;      /* that it depends on, without those that a fold binds */
    bool has_folds;          /* itself or among its operands, at any depth */
    int serial;              /* in the order of making */
    int rank;                /* of the node that it comes from, in the order of the graph */
    const weft_block *block; /* kernels: where it is computed */
};

typedef WEFT_LIST(const weft_ir *) weft_values;

/* ---- Nests. A store has loops of its own inside the nest's, as a softmax's row does. */

typedef struct weft_store {
    const weft_memory *memory;
    const weft_index *index;
    const weft_ir *value;
    const weft_loops *loops; /* interned */
} weft_store;

typedef WEFT_LIST(weft_store) weft_stores;

typedef enum weft_sweep_kind {
    WEFT_SWEEP_SCAN,      /* the stores hold the running state that their values are operands of */
    WEFT_SWEEP_WIDE_SCAN, /* the same, in a fixed tree along the axis */
    WEFT_SWEEP_SCATTER    /* the stores go to places that come from data */
} weft_sweep_kind;

/* What makes a nest's stores depend on each other. They share one loop of their own, which runs in
 * order. A scatter may have none. */
typedef struct weft_sweep {
    weft_sweep_kind kind;
    bool is_across; /* the nest's last loop runs faster through memory than the stores' own */

    const weft_combiner *combiner;          /* scans */
    const weft_ir *start[WEFT_MAX_MEMBERS]; /* scans: the state before the first turn */

    weft_op merge;            /* scatters: with what is there; WEFT_OP_COUNT to replace it */
    bool is_atomic;           /* scatters: other turns of the nest may meet at one element */
    const weft_ir *offset;    /* scatters: added to each store's index */
    const weft_ir *condition; /* scatters: whether to store at all */
} weft_sweep;

typedef struct weft_nest {
    weft_loops loops;
    weft_stores stores;
    const weft_sweep *sweep; /* or NULL */
} weft_nest;

/* ---- Kernels. A variable's position is its depth, and the first two are given: on a CPU the
 * call's first task and the one past its last, and on a GPU the group and the work-item. A
 * bound variable stands for a value, and has a position of its own, past those of any block. */

typedef enum weft_statement_kind {
    WEFT_STATEMENT_DEFINE,   /* computes the value */
    WEFT_STATEMENT_DECLARE,  /* makes private or shared memory, or a scalar with the value */
    WEFT_STATEMENT_STORE,    /* `count` lanes of the value, or on a CPU `end`, at the index */
    WEFT_STATEMENT_ATOMIC,   /* GPUs: merges an integer of 32 or 64 bits into the element there */
    WEFT_STATEMENT_LOOP,     /* the body, with the variable from the index up to `end` */
    WEFT_STATEMENT_GUARD,    /* the body, with the variable as the index, if that is in its range */
    WEFT_STATEMENT_PREFETCH, /* once `value` is computed, if it has one */
    WEFT_STATEMENT_BARRIER,
    WEFT_STATEMENT_STREAM, /* CPUs: `end` elements of `source` to the index, past the cache */
    WEFT_STATEMENT_FENCE,  /* orders streaming stores before what follows */
    WEFT_STATEMENT_BIND,   /* the index, which is a bound variable, stands for the value */
    WEFT_STATEMENT_IF,     /* the body, if the value is true */
    WEFT_STATEMENT_WHILE   /* the body, for as long as the packet at the index is true */
} weft_statement_kind;

typedef struct weft_statement {
    weft_statement_kind kind;
    const weft_ir *value;
    const weft_memory *memory;
    const weft_index *index, *end;
    int count;
    bool streams;    /* STORE: it goes past the cache, and is aligned to its size */
    bool is_distant; /* PREFETCH, on a CPU: as far as the second cache, and no nearer */
    const weft_memory *source;
    int unroll; /* LOOP: a request to the compiler, or 0 */
    const weft_block *body;
    const weft_ir *offset, *condition; /* STORE, ATOMIC: scalars, as in a sweep; or NULL */
    weft_op merge;                     /* ATOMIC: ADD, or MAX of signed integers */
    const weft_line *line;             /* or NULL */
} weft_statement;

struct weft_block {
    WEFT_LIST(weft_statement) statements;
    weft_block *parent;
    int position;      /* of its variable */
    int64_t low, high; /* of its variable */
    bool is_closed;
};

typedef struct weft_parameter {
    const weft_memory *memory;
    weft_access access;
} weft_parameter;

typedef WEFT_LIST(weft_parameter) weft_parameters;

struct weft_kernel {
    weft_parameters parameters;
    const weft_nest *nest; /* that it was scheduled from, or NULL */
    const weft_block *body;
    weft_launch launch;
    /* Of a hand-built kernel: */
    const char *name;
    int subgroup_size, register_budget; /* that the compiler must keep to, or 0 */
};

#endif
