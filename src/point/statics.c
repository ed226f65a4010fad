/* Looking for a write to a variable, wherever its address is passed, assigned or returned. */
#include "point/statics.h"

#include "point/names.h"

enum { DEEPEST = 100 };

typedef struct search {
    weft_arena *arena;
    const weft_outline *outline;
    weft_c_items items;           /* that can run */
    weft_map followed;            /* by a name's token */
    const weft_c_token *variable; /* that is being checked, in its declaration */
    int depth;
    bool has_followed_members;
    bool is_in_argument; /* a macro's parameter is being followed, for one use of the macro */
} search;

/* An expression that leads to the variable's storage. */
typedef struct path {
    const weft_c_token *first, *last;
    int rank;        /* the subscripts that it takes to reach a value */
    bool is_storage; /* and not a copy of an address */
} path;

/* The declaration of a member of that name in an item, or NULL. */
static const weft_c_token *member_in(const weft_c_item *item, const weft_c_token *name)
{
    for (const weft_c_token *t = item->first; !item->body && t < item->last; t++) {
        if (t == item->equals)
            break;
        if (weft_c_same(t, name) && weft_c_is(weft_c_enclosing(t), "{"))
            return t;
    }
    return NULL;
}

/* The declaration of an array or a pointer of that name in a struct, or NULL. */
static const weft_c_token *find_member(const weft_outline *o, const weft_c_token *name)
{
    WEFT_EACH (item, o->items) {
        const weft_c_token *member = member_in(item, name);
        if (member && weft_c_rank(o, member))
            return member;
    }
    return NULL;
}

/* The variable's own struct comes before others that have such a member. */
static int rank_of_member(const search *s, const weft_c_token *name)
{
    const weft_c_item *type = weft_c_find(&s->outline->types, s->variable - 1);
    const weft_c_token *member = type ? member_in(type, name) : NULL;
    member = member ? member : find_member(s->outline, name);
    return member ? weft_c_rank(s->outline, member) : 0;
}

static bool points_to_const(const weft_c_token *name)
{
    return weft_c_first(name - 3, name - 1, " * ") && weft_c_first(name - 4, name - 2, " const ");
}

/* The name before any subscripts that end at `t`. */
static const weft_c_token *skip_subscripts(const weft_c_token *t)
{
    while (weft_c_is(t, "]"))
        t = weft_c_enclosing(t) - 1;
    return t;
}

/* Whether the source declares a parameter const, for a method, a lambda or a pointer of that name,
 * or else for the name's type. */
static bool takes_const(const weft_outline *o, const weft_c_token *name, int place, bool is_type)
{
    WEFT_EACH (t, o->tokens) {
        if (name->kind != WEFT_C_WORD || !weft_c_same(t, name))
            continue;
        const weft_c_token *own = weft_c_first(t + 1, t + 5, " ( ; , ");
        for (int k = 0; own && k < place; k++)
            own = weft_c_first(own + 1, weft_c_closing(weft_c_enclosing(own + 1)), " , ");
        if ((own && weft_c_is(own + 1, "const") && weft_c_is(weft_c_enclosing(own + 1), "(")) ||
            (!is_type && weft_c_find(&o->named, t - 1) && takes_const(o, t - 1, place, true)))
            return true;
    }
    return false;
}

/* Whether a function that is not among the outline's leaves an argument's storage alone. */
static bool only_reads(const weft_outline *o, const weft_c_token *name, int place)
{
    return weft_c_is_among(name, " __typeof__ accumulate assert binary_search equal for if"
                                 " inner_product lower_bound memcmp printf size sizeof strcmp"
                                 " strlen typeof upper_bound while ") ||
           (place > 0 && weft_c_is_among(name, " memcpy memmove ")) ||
           (place < 2 && weft_c_is_among(name, " copy copy_n ")) ||
           (weft_c_is(name, "static_cast") && weft_c_is(name + 2, "const")) ||
           takes_const(o, name, place, false);
}

static bool is_step(const weft_c_token *t)
{
    return weft_c_starts(t, "++") || weft_c_starts(t, "--");
}

static bool is_assigned(const weft_c_token *first, const weft_c_token *last)
{
    const weft_c_token *t = last + 1;
    bool is_shift = weft_c_starts(t, "<<") || weft_c_starts(t, ">>");
    const weft_c_token *sign = t + (is_shift ? 2 : weft_c_is_among(t, " + - * / % & | ^ "));
    return is_step(first - 2) || is_step(t) || (weft_c_is(sign, "=") && !weft_c_starts(sign, "=="));
}

static bool ends_operand(const weft_c_token *t)
{
    return (t->kind != WEFT_C_SIGN && t->kind != WEFT_C_END &&
            !weft_c_is_among(t, " return else do ")) ||
           weft_c_is(t, "]") || (weft_c_is(t, ")") && !weft_c_is(t - 1, "*"));
}

/* Whether an address is only measured, tested or subtracted. */
static bool gives_number(const search *s, path p)
{
    return weft_c_is(p.first - 1, "sizeof") ||
           (weft_c_is(p.first - 1, "-") && !is_step(p.first - 2)) || weft_c_is(p.last + 1, "?") ||
           (weft_c_is(p.last + 1, "-") && weft_c_same(p.last + 2, s->variable) &&
            !weft_c_is_among(p.last + 3, " [ . ") && weft_c_is(s->variable + 1, "["));
}

/* The parenthesis of a group that stands for what the path does, or NULL. */
static const weft_c_token *find_group(const search *s, path p)
{
    const weft_c_token *open = p.rank ? weft_c_enclosing(p.first) : p.first - 1;
    bool is_group = weft_c_is(open, "(") && (!ends_operand(open - 1) || weft_c_is(open - 1, ")"));
    return is_group && (p.rank ? !gives_number(s, p) : weft_c_is(p.last + 1, ")")) ? open : NULL;
}

/* Takes in the operator that binds closest. Returns false if there is none that keeps the path. */
static bool widen(const search *s, path *p)
{
    const weft_c_token *before = p->first - 1, *after = p->last + 1;
    const weft_c_token *member = after + 1 + weft_c_starts(after, "->");
    const weft_c_token *open;
    if (weft_c_is(after, "["))
        *p = (path){p->first, weft_c_closing(after), p->rank - (p->rank > 0), true};
    else if (weft_c_is_member(member))
        *p = (path){p->first, member, rank_of_member(s, member), true};
    else if (is_step(after) && !p->is_storage)
        p->last += 2;
    else if (weft_c_is(before, "*") && p->rank && !is_step(after))
        *p = (path){before, p->last, p->rank - 1, true};
    else if (weft_c_is(before, "&") && !ends_operand(before - 1) && !weft_c_is(before - 1, "&"))
        *p = (path){before, p->last, p->rank + 1, false};
    else if (weft_c_is(before, ")") && !ends_operand(before))
        p->first = weft_c_enclosing(before);
    else if ((open = find_group(s, *p)))
        *p = (path){open, weft_c_closing(open), p->rank, p->is_storage};
    else
        return false;
    return true;
}

static bool is_written_in(search *s, const weft_c_item *item, const weft_c_token *from, path name);

static bool is_written_anywhere(search *s, path name)
{
    if (weft_map_find(&s->followed, name.first))
        return false;
    weft_map_put(s->arena, &s->followed, name.first, s);
    WEFT_EACH (item, s->items) {
        const weft_c_token *head = (*item)->parameters ? (*item)->parameters : (*item)->name;
        if (is_written_in(s, *item, head, name))
            return true;
    }
    return false;
}

/* The same storage under the name of a parameter or a local pointer. */
static bool is_written_as(search *s, const weft_c_item *item, const weft_c_token *from, path name)
{
    if (!name.first || weft_map_find(&s->followed, name.first))
        return false;
    weft_map_put(s->arena, &s->followed, name.first, s);
    return is_written_in(s, item, from, name);
}

static bool is_written_by_call(search *s, const weft_c_token *open, path p)
{
    int place = 0, count;
    for (const weft_c_token *t = open + 1; t < p.first; t++)
        place += weft_c_is(t, ",") && weft_c_enclosing(t) == open;
    const weft_c_token *name = open - 1;
    while (weft_c_is(open - 1, ">") && name->kind != WEFT_C_END && !weft_c_is(name + 1, "<"))
        name--;
    const weft_c_item *macro = weft_c_find(&s->outline->macros, name);
    const weft_c_item *callee = macro ? macro : weft_c_find(&s->outline->functions, name);
    if (!callee)
        return p.rank && !only_reads(s->outline, name, place);
    for (; callee && callee->parameters; callee = callee->earlier) {
        const weft_c_token *own = weft_c_parameter(callee, place, &count);
        bool is_shared = p.is_storage && own && (macro || weft_c_is(own - 1, "&"));
        s->is_in_argument = macro;
        bool is_written =
            (p.rank || is_shared) && is_written_as(s, callee, weft_c_closing(callee->parameters),
                                                   (path){own, own, p.rank, is_shared});
        s->is_in_argument = false;
        if (is_written)
            return true;
    }
    return macro && p.rank && is_assigned(name, weft_c_closing(open));
}

static bool is_written_at(search *s, const weft_c_item *item, path p);

/* An address in a struct may come out of any member that is a pointer. */
static bool is_written_as_member(search *s)
{
    if (s->has_followed_members)
        return false;
    s->has_followed_members = true;
    WEFT_EACH (item, s->items)
        for (const weft_c_token *t = (*item)->body; t <= (*item)->last; t++) {
            const weft_c_token *member = weft_c_is_member(t) ? find_member(s->outline, t) : NULL;
            if (!member || points_to_const(member) ||
                (weft_c_is(member + 1, "[") && !weft_c_is(member - 1, "*")))
                continue;
            const weft_c_token *first = t;
            while (weft_c_is_member(first))
                first = skip_subscripts(first - 2 - weft_c_is(first - 1, ">"));
            if (first->kind != WEFT_C_WORD ||
                is_written_at(s, *item, (path){first, t, weft_c_rank(s->outline, member), false}))
                return true;
        }
    return false;
}

/* An address goes into the struct or the array that stands before an equals sign. */
static bool is_written_from(search *s, const weft_c_item *item, const weft_c_token *equals)
{
    const weft_c_token *name = skip_subscripts(equals - 1), *declared = item->first;
    if (!weft_c_is(equals, "=") || name->kind != WEFT_C_WORD)
        return true;
    while (declared < name && (!weft_c_same(declared, name) || weft_c_is_member(declared)))
        declared++;
    bool is_list = weft_c_is(equals + 1, "{");
    if (weft_c_is_member(name) ||
        (is_list && !weft_c_first(name - 2, name - 1, " * ") &&
         weft_c_find(&s->outline->types, name - 1) && !weft_c_rank(s->outline, name)))
        return is_written_as_member(s);
    if (!is_list)
        return !points_to_const(declared);
    return !points_to_const(name) &&
           (!weft_c_is(name - 1, "*") ||
            is_written_as(s, item, equals,
                          (path){name, name, weft_c_rank(s->outline, name), false}));
}

static bool is_written_through(search *s, const weft_c_item *item, path p)
{
    const weft_c_token *t = p.first - 1;
    if (p.first == item->body && p.last == item->last) /* a macro stands for it */
        return !s->is_in_argument &&
               is_written_anywhere(s, (path){item->name, item->name, p.rank, p.is_storage});
    if (gives_number(s, p))
        return false;
    for (; t->kind != WEFT_C_END && !weft_c_is_among(t, " = return , ; ( [ { } "); t--)
        t = weft_c_is_among(t, " ) ] ") ? weft_c_enclosing(t) : t;
    if (weft_c_is(t, "return")) {
        bool is_shared = weft_c_is(item->name - 1, "&");
        return (p.rank || is_shared) &&
               is_written_anywhere(s, (path){item->name, item->name, p.rank, is_shared});
    }
    if (weft_c_is(t, "=")) {
        if (weft_c_is_among(t - 1, " = ! < > "))
            return false;
        if (t[-1].kind != WEFT_C_WORD || weft_c_is_member(t - 1))
            return p.rank && is_written_from(s, item, t);
        bool is_shared = weft_c_is(t - 2, "&");
        return (p.rank || is_shared) &&
               is_written_as(s, item, t, (path){t - 1, t - 1, p.rank, is_shared});
    }
    if (weft_c_is_among(t, " ; } "))
        return false;
    const weft_c_token *open = weft_c_enclosing(p.first);
    if (weft_c_is(open, "("))
        return is_written_by_call(s, open, p);
    if (!p.rank || !weft_c_is(open, "{") || !weft_c_is_among(t, " { , "))
        return false;
    while (weft_c_is_among(open - 1, " { , "))
        open = weft_c_enclosing(open);
    return is_written_from(s, item, open - 1);
}

static bool is_written_at(search *s, const weft_c_item *item, path p)
{
    while (widen(s, &p))
        continue;
    return (p.is_storage && is_assigned(p.first, p.last)) || is_written_through(s, item, p);
}

static bool is_written_in(search *s, const weft_c_item *item, const weft_c_token *from, path name)
{
    bool is_written = false;
    s->depth++;
    for (const weft_c_token *t = from;
         !is_written && s->depth < DEEPEST &&
         (t = weft_c_next_use(s->outline, name.first, t, item->last));) {
        bool is_called = weft_c_is(t + 1, "(");
        path p = {t, is_called ? weft_c_closing(t + 1) : t, name.rank, name.is_storage};
        is_written = is_written_at(s, item, p);
    }
    s->depth--;
    return is_written;
}

/* `item` is the declaration that starts at `first`, or the function that has it. */
static const char *check_declaration(search *s, const weft_c_item *item, const weft_c_token *first)
{
    for (const weft_c_token *t = first; (t = weft_c_next_variable(t));) {
        bool is_constant = weft_c_first(first - 1, t, " const constexpr ");
        if (weft_c_first(first - 1, t, " typedef using _Thread_local thread_local __thread ") ||
            (is_constant && !weft_c_is(t - 1, "*")))
            break;
        s->variable = t;
        path name = {t, t, is_constant ? 0 : weft_c_rank(s->outline, t), true};
        if (item->body ? is_written_in(s, item, t, name) : is_written_anywhere(s, name))
            return weft_format(
                s->arena,
                "%s:%d: the function may write the static variable '%.*s', which its points "
                "share as they run together; make it local or const, or keep it in a "
                "writable context",
                weft_c_file(s->arena, item), t->line, t->length, t->text);
    }
    return NULL;
}

/* The use of a macro that defines a function, as in `MAKE(name)`, or else an empty item. */
static weft_c_item find_maker(const weft_outline *o, const weft_c_token *name)
{
    WEFT_EACH (item, o->items)
        for (const weft_c_token *t = item->first; t < (item->body ? item->body : item->last); t++) {
            const weft_c_token *open = weft_c_same(t, name) ? weft_c_enclosing(t) : t;
            if (open == t || !weft_c_is(open, "(") || !weft_c_find(&o->macros, open - 1))
                continue;
            const weft_c_token *last = weft_c_closing(open);
            while (weft_c_is_among(last + 1, " ( { "))
                last = weft_c_closing(last + 1);
            return (weft_c_item){open - 1, last, open - 1, .body = open, .file = item->file};
        }
    return (weft_c_item){0};
}

const char *weft_check_statics(weft_arena *arena, const weft_outline *outline,
                               const weft_c_token *name)
{
    search s = {arena, .outline = outline};
    const weft_c_token *tokens = outline->tokens.items;
    weft_c_item all = {tokens + 2, .last = tokens + outline->tokens.count - 1};
    weft_c_item maker = find_maker(outline, name);
    const weft_c_item *function = weft_c_find(&outline->functions, name);
    function = function ? function : maker.first ? &maker : &all;
    s.items = weft_c_reach(arena, outline, function, &outline->functions);
    if (function == &all)
        s.items.items[0] = s.items.items[--s.items.count];
    const char *refusal = NULL;
    WEFT_EACH (item, outline->items)
        if (!refusal && !item->parameters && !item->body)
            refusal = check_declaration(&s, item, item->first);
    WEFT_EACH (item, s.items)
        for (const weft_c_token *t = (*item)->body; !refusal && t < (*item)->last; t++)
            if (weft_c_is(t, "static"))
                refusal = check_declaration(&s, *item, t);
    return refusal;
}
