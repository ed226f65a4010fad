/* What a kernel holds while it is built, and what the files that build it share.
 *
 * The functions here raise their errors. Each public call runs one under weft_draft_call(). */
#ifndef WEFT_DRAFT_STATE_H
#define WEFT_DRAFT_STATE_H

#include "base/integer.h"
#include "draft/interface.h"

typedef struct weft_draft weft_draft;

/* A 64-bit argument that serves as a size is assumed to lie within this, either way, which leaves
 * the index algebra room to work. No index may pass WEFT_MOST_INDEX. */
#define WEFT_MOST_SIZE ((int64_t)1 << 47)
#define WEFT_MOST_INDEX 0x1p61

enum {
    WEFT_OPTION_COUNT = WEFT_OPTION_REQUIRES_MATRIX_UNITS + 1,
    WEFT_AXES = 3,
    WEFT_PENDING_LINES = 64
};

/* The positions of the loops that finishing may put around the body. */
enum { WEFT_GROUP_LOOP = 2, WEFT_SUBGROUP_LOOP, WEFT_MEMBER_LOOP };

typedef enum weft_symbol_kind {
    WEFT_SYMBOL_POISON,
    WEFT_SYMBOL_LITERAL,
    WEFT_SYMBOL_VALUE,
    WEFT_SYMBOL_VARIABLE,
    WEFT_SYMBOL_ARRAY,
    WEFT_SYMBOL_TILE
} weft_symbol_kind;

struct weft_symbol {
    weft_symbol_kind kind;
    weft_type type;
    int lanes;
    weft_draft *draft;
    const weft_block *block; /* NULL if it can be used anywhere */
    const char *name;        /* for messages, or NULL; poison's message */

    /* A value has at least one of these forms, and its IR is made from the others on demand. */
    const weft_ir *ir;
    const weft_index *index;
    uint64_t sizes;             /* the arguments, by position, that `index` takes to be sizes */
    const weft_symbol *first;   /* of a ramp */
    const weft_symbol *limit;   /* of a bool: an index, below which lanes are true */
    const weft_symbol *both[2]; /* of a bool that is their "and"; the first is a scalar */
    int64_t multiple;           /* of an integer with no index: a power of two that divides it */
    uint64_t weak_types; /* of a value made of literals: the types that it can take, as bits */

    weft_number number;        /* LITERAL */
    const weft_memory *memory; /* VARIABLE, ARRAY */
    weft_access access;        /* ARRAY */
    const struct weft_tile *tile;
    const struct weft_group_tile *group_tile;
};

/* Over which work-items something is the same. */
typedef enum weft_spread { WEFT_PER_GROUP, WEFT_PER_SUBGROUP, WEFT_PER_ITEM } weft_spread;

/* A place that work-items must reach together. */
typedef struct weft_meeting {
    const char *what;
    weft_spread spread;
    const weft_block *block;
    const weft_line *line;
} weft_meeting;

/* An index that is not negative, while a block is open. */
typedef struct weft_fact {
    const weft_index *index;
    const weft_block *block;
} weft_fact;

typedef struct weft_open_block {
    const char *word;
    const weft_symbol *condition; /* of an `if` */
    const weft_line *line;
    bool has_borrowed; /* a local array in it took the room of an earlier one */
} weft_open_block;

/* The room of a local array, and the block of the latest array to take it. */
typedef struct weft_local {
    const weft_memory *memory;
    const weft_block *block;
} weft_local;

typedef struct weft_handling {
    const char *name;
    weft_handler *handler;
    void *data;
} weft_handling;

/* An extension node that waits for its code. */
typedef struct weft_order {
    weft_extension node;
    weft_snippet *snippet;
    const weft_line *line;
} weft_order;

struct weft_draft {
    weft_kernel kernel;
    weft_arena *arena;
    weft_builder builder;
    weft_target target;
    weft_failure failure;
    /* Tells the interface's context of a failure, or is NULL. */
    weft_status (*report)(weft_context *context, const weft_failure *failure);
    weft_symbol poison;
    bool is_finished;
    int depth; /* of public calls */

    weft_interface interface;
    weft_assumption assumptions[WEFT_MAX_DECLARATIONS];
    uint64_t assumed; /* the scalars of which the user assumes something, by position */
    uint64_t sizes;   /* the integer arguments whose indices hold, by position */
    int64_t options[WEFT_OPTION_COUNT];
    int group_size[WEFT_AXES];

    weft_block *body; /* NULL until the first call in it */
    const weft_symbol *arguments[WEFT_MAX_DECLARATIONS];
    weft_map bindings; /* from a value to its variable's latest statement, and from its atom */
    WEFT_LIST(weft_fact) facts;
    WEFT_LIST(weft_open_block) open;
    WEFT_LIST(weft_local) locals;
    int64_t local_bytes;

    const weft_index *group, *item; /* counted along one line */
    int axes;
    uint64_t grid_scalars; /* that count the groups, by position */
    const weft_ir *group_counts[WEFT_AXES];
    const weft_symbol *group_indices[WEFT_AXES];
    bool has_used_groups, has_shuffles, has_matrix_units;
    WEFT_LIST(weft_meeting) meetings;
    weft_map agreed; /* values that a whole sub-group has alike, though their operands differ */

    WEFT_LIST(weft_handling) handlers;
    WEFT_LIST(weft_order) orders;

    weft_line pending[WEFT_PENDING_LINES]; /* of the calls whose arguments are being evaluated */
    int pending_count;
};

static inline weft_draft *weft_draft_of(const weft_kernel *kernel)
{
    return (weft_draft *)kernel;
}

/* ---- call.c */

typedef struct weft_call_data {
    const weft_symbol *const *operands;
    size_t count;
    const char *name;
    weft_type type;
    int64_t numbers[3];
    const void *more;
} weft_call_data;

/* NULL stands for no result. */
typedef const weft_symbol *weft_maker(weft_draft *d, const weft_call_data *call);

/* Checks the operands, and runs a call in the body. A failure is kept, and gives poison. */
const weft_symbol *weft_draft_call(weft_kernel *kernel, weft_maker *make, weft_call_data call);
/* The same for a call that is not in the body. */
weft_status weft_draft_configure(weft_kernel *kernel, weft_maker *make, weft_call_data call);

const weft_symbol *weft_symbol_new(weft_draft *d, weft_symbol symbol);
/* As in "'x' (float32)" or "a vector of 8 int32". */
const char *weft_symbol_describe(const weft_symbol *symbol);
void weft_draft_check_type(weft_draft *d, weft_type type);
void weft_draft_check_lanes(weft_draft *d, int64_t lanes);

/* ---- draft.c, settings.c */

/* Fixes the settings, and makes the arguments' symbols. */
void weft_draft_start_body(weft_draft *d);
void weft_settings_start(weft_draft *d);
/* Adds an argument, of which nothing is assumed but its type and its part in shapes. */
void weft_draft_declare(weft_draft *d, weft_declaration declaration);
weft_assumption weft_assumption_of_size(weft_assumption assumption);
void weft_settings_print(weft_text *text, const weft_draft *d);
/* Refuses settings that do not go together, and gives the kernel those that shape its signature. */
void weft_settings_fix(weft_draft *d);
int weft_draft_items(const weft_draft *d);
int weft_draft_subgroup_size(const weft_draft *d);
/* Whether the hardware has sub-groups of that size. Otherwise a loop stands in for each. */
bool weft_draft_has_subgroups(const weft_draft *d);

/* ---- integer.c, fact.c */

const weft_symbol *weft_draft_index(weft_draft *d, weft_type type, const weft_index *index);
const weft_symbol *weft_draft_integer(weft_draft *d, int64_t integer);
/* A variable that stands for an integer, which is known to be in low..high. */
const weft_index *weft_draft_bind(weft_draft *d, const weft_ir *value, int64_t low, int64_t high);
/* The value that a bound variable stands for, or NULL. */
const weft_ir *weft_draft_bound(const weft_draft *d, const weft_atom *atom);
/* Its index, if it has one that needs no further assumption; otherwise NULL. */
const weft_index *weft_symbol_sure_index(const weft_symbol *symbol);
/* An integer scalar as an int64, unless it is a uint64. `what` names it, should it be refused. */
const weft_symbol *weft_draft_wide(weft_draft *d, const weft_symbol *a, const char *what);
/* An integer scalar as an int64, with the arguments in it taken to be sizes. */
const weft_symbol *weft_draft_size(weft_draft *d, const weft_symbol *a, const char *what);
int64_t weft_symbol_multiple(const weft_symbol *symbol);
/* An op on integers of one type, as an index, a ramp or a limit; or NULL if it has no such form. */
const weft_symbol *weft_integer_op(weft_draft *d, weft_op op, const weft_symbol *a,
                                   const weft_symbol *b);
const weft_symbol *weft_integer_cast(weft_draft *d, const weft_symbol *a, weft_type type);
/* a + factor * b, or NULL if that might be too large. */
const weft_index *weft_draft_add_scaled(weft_draft *d, const weft_index *a, int64_t factor,
                                        const weft_index *b);

/* That index >= bound, until the open block ends. */
void weft_fact_add(weft_draft *d, const weft_index *index, int64_t bound);
bool weft_facts_prove_at_least(weft_draft *d, const weft_index *index, int64_t bound);
bool weft_facts_prove_at_most(weft_draft *d, const weft_index *index, int64_t bound);

/* ---- value.c, operation.c, vector.c */

/* A variable's present value, and a literal in its own type. Arrays are refused. */
const weft_symbol *weft_draft_value(weft_draft *d, const weft_symbol *a);
/* A value for a place of this type and lanes, or a refusal that names `place`. */
const weft_symbol *weft_draft_fit(weft_draft *d, const weft_symbol *a, weft_type type, int lanes,
                                  const char *place);
/* A literal, or a value made of literals alone, which takes the type that it meets. */
bool weft_symbol_is_weak(const weft_symbol *a);
/* NULL if the type cannot hold it. */
const weft_symbol *weft_draft_weak_as(weft_draft *d, const weft_symbol *weak, weft_type type);
/* The result, which is weak if all its sources are. A choice has one of them in each lane. */
const weft_symbol *weft_draft_weaken(weft_draft *d, const weft_symbol *result,
                                     const weft_symbol *const *sources, int count, bool is_choice);
const weft_symbol *weft_draft_bool(weft_draft *d, bool truth, int lanes);
/* Whether every lane of a bool is known to be `truth`. */
bool weft_symbol_is_always(const weft_symbol *a, bool truth);
const weft_symbol *weft_draft_cast(weft_draft *d, const weft_symbol *a, weft_type type);

/* An op on values as they are, with no use of their other forms. */
const weft_symbol *weft_draft_plain_op(weft_draft *d, weft_op op,
                                       const weft_symbol *const *operands);
const weft_symbol *weft_draft_binary(weft_draft *d, weft_op op, const weft_symbol *a,
                                     const weft_symbol *b);
const weft_symbol *weft_draft_with(weft_draft *d, weft_op op, const weft_symbol *a, int64_t b);
/* The op of a reduction, by name. */
weft_op weft_draft_reducer(weft_draft *d, const char *name);

const weft_symbol *weft_draft_ramp(weft_draft *d, const weft_symbol *first, int lanes);
const weft_symbol *weft_draft_lane(weft_draft *d, const weft_symbol *a, int lane);
const weft_symbol *weft_draft_pack(weft_draft *d, int lanes, const weft_symbol *const *scalars);

/* ---- storage.c, control.c, group.c */

/* The type in which memory holds an element: a bool is a byte. */
weft_type weft_stored_type(weft_type type);
const weft_symbol *weft_draft_variable(weft_draft *d, const char *name, const weft_symbol *initial);
void weft_draft_assign(weft_draft *d, const weft_symbol *variable, const weft_symbol *value);

void weft_draft_if(weft_draft *d, const weft_symbol *condition);
void weft_draft_else(weft_draft *d);
void weft_draft_end(weft_draft *d);

void weft_draft_meet(weft_draft *d, const char *what, weft_spread spread);
/* `what` names it, should it be refused. */
void weft_draft_barrier(weft_draft *d, const char *what);

/* ---- The passes that finish a kernel, in order. */

/* Gets each extension node's code from the first handler of its name that has any. */
void weft_draft_expand(weft_draft *d);
/* Refuses a meeting that only some work-items might reach. */
void weft_draft_check_meetings(weft_draft *d);
/* Drops what is unused, and the conditions that are constant. */
void weft_draft_prune(weft_draft *d);
/* Gives the kernel its body, with loops for the work-items that the hardware does not have. */
void weft_draft_place(weft_draft *d);

/* ---- grid.c */

/* Refuses a count of groups that the host cannot compute from the arguments. */
void weft_grid_check(weft_draft *d, const weft_ir *count);
/* The groups of a launch with these scalars, by position; or -1 if there are 2^31 or more. */
int64_t weft_grid_size(const weft_draft *d, const weft_number *scalars);

#endif
