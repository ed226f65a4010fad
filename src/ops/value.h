/* The values that programs and the builder compute with: Python's, and arrays in a graph. */
#ifndef WEFT_OPS_VALUE_H
#define WEFT_OPS_VALUE_H

#include "graph/sites.h"

typedef struct weft_value weft_value;

typedef enum weft_value_kind {
    WEFT_VALUE_NONE,
    WEFT_VALUE_ELLIPSIS,
    WEFT_VALUE_BOOL,
    WEFT_VALUE_INT,
    WEFT_VALUE_FLOAT,
    WEFT_VALUE_COMPLEX,
    WEFT_VALUE_STRING,
    WEFT_VALUE_TYPE,
    WEFT_VALUE_TUPLE,
    WEFT_VALUE_LIST,
    WEFT_VALUE_SLICE, /* three items, each of which may be None */
    WEFT_VALUE_ARRAY,
    WEFT_VALUE_BUILTIN,
    WEFT_VALUE_LIMITS, /* what finfo() and iinfo() give */
    WEFT_VALUE_OPAQUE  /* the language's own: a user's function, a generator, a module */
} weft_value_kind;

/* Wide enough for every int64 and uint64. Arithmetic that leaves it is refused. */
__extension__ typedef __int128 weft_integer;

/* Immutable. A Python number that depends on bound scalars holds its value for the present
 * bindings, and also the rank-0 `node` that computes it in any run. */
struct weft_value {
    weft_value_kind kind;
    weft_type type;                 /* TYPE, LIMITS */
    bool is_weak;                   /* ARRAY: a Python number that only a run can compute */
    bool is_prefixed;               /* BUILTIN: spelled np.name, so never Python's own function */
    int count;                      /* TUPLE, LIST, SLICE */
    weft_integer integer;           /* BOOL, INT */
    double real, imaginary;         /* FLOAT, COMPLEX */
    const char *string;             /* STRING; OPAQUE: what to call it in a message */
    const weft_value *const *items; /* TUPLE, LIST, SLICE */
    const weft_node *node;          /* ARRAY, and a number that depends on bound scalars */
    const weft_node *mask;          /* ARRAY: it stands for `node[mask]`, of unknown shape */
    const struct weft_loose *loose; /* of a Python int with a node, or NULL; see loose.h */
    const struct weft_builtin *builtin;
    const void *opaque;
};

/* One input of a program. */
typedef struct weft_input {
    const char *name;
    weft_type type;
    bool is_scalar;
    bool
        is_pinned; /* every run has the same bits, because a shape, an axis or a branch used them */
    weft_shape shape; /* of a field, at one site */
    weft_sites sites; /* with no dimensions unless it is a field */
    /* A scalar's value when planning, by part, and what the plan assumes of it in later runs. */
    weft_number value[2];
    int64_t low, high; /* an int64 within this range, so that it fits the types that it meets */
} weft_input;

/* A graph under construction, with its inputs in the order of their numbers. */
typedef struct weft_scope {
    weft_arena *arena;
    weft_dag dag;
    WEFT_LIST(weft_input) inputs;
    weft_map pinned;                   /* the nodes whose scalars are all pinned */
    WEFT_LIST(weft_sites) lattices;    /* of the fields so far */
    struct weft_grid *grid;            /* that divides them among ranks, or NULL */
    weft_map journeys;                 /* from a value that has moved between ranks to how it did */
    const struct weft_custom *customs; /* the host's functions */
    struct weft_point_uses *points;    /* NULL until a point function is called */
    WEFT_LIST(const struct weft_check *) checks;
    weft_map checked; /* from an index that is held in range to its check */
} weft_scope;

void weft_scope_start(weft_scope *scope, weft_arena *arena);
/* Adds an input, given all but its assumptions, and returns its value. */
const weft_value *weft_scope_add_input(weft_scope *scope, const weft_input *input);

const weft_value *weft_value_none(void);
const weft_value *weft_value_ellipsis(void);
const weft_value *weft_value_bool(bool truth);
const weft_value *weft_value_int(weft_scope *scope, weft_integer integer);
const weft_value *weft_value_float(weft_scope *scope, double real);
const weft_value *weft_value_complex(weft_scope *scope, double real, double imaginary);
const weft_value *weft_value_string(weft_scope *scope, const char *string);
const weft_value *weft_value_type(weft_scope *scope, weft_type type);
const weft_value *weft_value_array(weft_scope *scope, const weft_node *node);
/* A tuple, a list or a slice, with a copy of `items`. */
const weft_value *weft_value_sequence(weft_scope *scope, weft_value_kind kind, int count,
                                      const weft_value *const *items);

static inline bool weft_value_is_number(const weft_value *value)
{
    return value->kind >= WEFT_VALUE_BOOL && value->kind <= WEFT_VALUE_COMPLEX;
}

/* A Python bool or int. */
static inline bool weft_value_is_integer(const weft_value *value)
{
    return value->kind == WEFT_VALUE_BOOL || value->kind == WEFT_VALUE_INT;
}

/* A number that is the same in every run. */
static inline bool weft_value_is_literal(const weft_value *value)
{
    return weft_value_is_number(value) && !value->node;
}

static inline bool weft_value_is_sequence(const weft_value *value)
{
    return value->kind == WEFT_VALUE_TUPLE || value->kind == WEFT_VALUE_LIST;
}

static inline bool weft_value_is_none(const weft_value *value)
{
    return value->kind == WEFT_VALUE_NONE;
}

/* The real part of a Python number. */
static inline double weft_value_real_part(const weft_value *number)
{
    return weft_value_is_integer(number) ? (double)number->integer : number->real;
}

/* These refuse a value of the wrong kind, calling it `role`, and pin the scalars that they read. */
int64_t weft_value_as_int(weft_scope *scope, const weft_value *value, const char *role);
bool weft_value_as_truth(weft_scope *scope, const weft_value *value, const char *role);
double weft_value_as_real(weft_scope *scope, const weft_value *value, const char *role);
const char *weft_value_as_string(weft_scope *scope, const weft_value *value, const char *role);
/* What NumPy's asarray() would make of it. */
const weft_node *weft_value_as_node(weft_scope *scope, const weft_value *value);
/* The first extent of an array that has one. It refuses one that a mask chose. */
int64_t weft_value_length(weft_scope *scope, const weft_value *array);
/* For messages: "an int", "a float32 array of shape (2, 3)". */
const char *weft_value_describe(weft_scope *scope, const weft_value *value);

#endif
