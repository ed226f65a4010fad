/* Looking for a write to a variable, wherever its address is passed, assigned or returned. */
#include "point/statics.h"

#include "point/names.h"

enum { DEEPEST = 100 };

typedef struct search {
    weft_arena *arena;
    const weft_outline *outline;
    weft_c_items items; /* that can run */
    weft_map followed;  /* by a name's token */
    int depth;
    bool is_in_argument; /* a macro's parameter is being followed, for one use of the macro */
} search;

/* An expression that leads to the variable's storage. */
typedef struct path {
    const weft_c_token *first, *last;
    int rank;        /* the subscripts that it takes to reach a value */
    bool is_storage; /* and not a copy of an address */
} path;

static int rank_of(const weft_outline *o, const weft_c_token *name)
{
    int rank = 0;
    for (const weft_c_token *t = name + 1; weft_c_is(t, "["); t = weft_c_closing(t) + 1)
        rank++;
    for (name--; weft_c_is(name, "*"); name--)
        rank++;
    const weft_c_item *type = weft_c_find(&o->types, name);
    return rank + (type && type->name < name ? rank_of(o, type->name) : 0);
}

/* The declaration of an array or a pointer of that name in a struct, or NULL. */
static const weft_c_token *find_member(const weft_outline *o, const weft_c_token *name)
{
    WEFT_EACH (item, o->items)
        for (const weft_c_token *t = item->first; !item->body && t < item->last; t++)
            if (weft_c_same(t, name) && weft_c_is(weft_c_enclosing(t), "{") && rank_of(o, t))
                return t;
    return NULL;
}

static int rank_of_member(const weft_outline *o, const weft_c_token *name)
{
    name = find_member(o, name);
    return name ? rank_of(o, name) : 0;
}

/* Whether the place before an equals sign is a member or a new array that points to constants. */
static bool points_to_const(const weft_outline *o, const weft_c_token *equals)
{
    const weft_c_token *name = equals - 1;
    while (weft_c_is(name, "]"))
        name = weft_c_enclosing(name) - 1;
    name = weft_c_is_member(name) ? find_member(o, name) : name;
    return name && weft_c_first(name - 3, name - 1, " * ") &&
           weft_c_first(name - 4, name - 2, " const ");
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

/* Takes in the operator that binds closest. Returns false if there is none that keeps the path. */
static bool widen(const weft_outline *o, path *p)
{
    const weft_c_token *before = p->first - 1, *after = p->last + 1;
    const weft_c_token *member = after + 1 + weft_c_starts(after, "->");
    const weft_c_token *open = weft_c_enclosing(p->first);
    bool is_group = weft_c_is(open, "(") && (!ends_operand(open - 1) || weft_c_is(open - 1, ")"));
    if (weft_c_is(after, "["))
        *p = (path){p->first, weft_c_closing(after), p->rank - (p->rank > 0), true};
    else if (weft_c_is_member(member))
        *p = (path){p->first, member, rank_of_member(o, member), true};
    else if (is_step(after) && !p->is_storage)
        p->last += 2;
    else if (weft_c_is(before, "*") && p->rank && !is_step(after))
        *p = (path){before, p->last, p->rank - 1, true};
    else if (weft_c_is(before, "&") && !ends_operand(before - 1) && !weft_c_is(before - 1, "&"))
        *p = (path){before, p->last, p->rank + 1, false};
    else if (weft_c_is(before, ")") && !ends_operand(before))
        p->first = weft_c_enclosing(before);
    else if (is_group && (p->rank || (open == before && weft_c_is(after, ")"))))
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
        return p.rank && !(place && weft_c_is_among(name, " memcpy memmove ")) &&
               !weft_c_is_among(name, " __typeof__ assert for if memcmp printf sizeof strcmp strlen"
                                      " typeof while ");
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

/* An address that goes into a struct or an array is out of sight, so it must point to const. */
static bool is_written_through(search *s, const weft_c_item *item, path p)
{
    const weft_c_token *t = p.first - 1;
    if (p.first == item->body && p.last == item->last) /* a macro stands for it */
        return !s->is_in_argument &&
               is_written_anywhere(s, (path){item->name, item->name, p.rank, p.is_storage});
    if (weft_c_is(t, "sizeof"))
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
            return p.rank && !points_to_const(s->outline, t);
        bool is_shared = weft_c_is(t - 2, "&");
        return (p.rank || is_shared) &&
               is_written_as(s, item, t, (path){t - 1, t - 1, p.rank, is_shared});
    }
    const weft_c_token *open = weft_c_enclosing(p.first);
    if (weft_c_is(open, "("))
        return is_written_by_call(s, open, p);
    return p.rank && weft_c_is(open, "{") && weft_c_is_among(t, " { , ") &&
           !points_to_const(s->outline, open - 1);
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
        while (widen(s->outline, &p))
            continue;
        is_written =
            (p.is_storage && is_assigned(p.first, p.last)) || is_written_through(s, item, p);
    }
    s->depth--;
    return is_written;
}

/* `item` is the declaration that starts at `first`, or the function that has it. */
static void check_declaration(search *s, const weft_c_item *item, const weft_c_token *first)
{
    for (const weft_c_token *t = first; (t = weft_c_next_variable(t));) {
        bool is_constant = weft_c_first(first - 1, t, " const constexpr ");
        if (weft_c_first(first - 1, t, " typedef using _Thread_local thread_local __thread ") ||
            (is_constant && !weft_c_is(t - 1, "*")))
            return;
        path name = {t, t, is_constant ? 0 : rank_of(s->outline, t), true};
        if (item->body ? is_written_in(s, item, t, name) : is_written_anywhere(s, name))
            WEFT_REFUSE(
                s->arena,
                "%s:%d: the function may write the static variable '%.*s', which its points "
                "share as they run together; make it local or const, or keep it in a "
                "writable context",
                weft_c_file(s->arena, item), t->line, t->length, t->text);
    }
}

void weft_check_statics(weft_arena *arena, const weft_outline *outline, const weft_c_item *function)
{
    search s = {arena, .outline = outline};
    const weft_c_token *tokens = outline->tokens.items;
    weft_c_item all = {tokens + 2, .last = tokens + outline->tokens.count - 1};
    s.items = weft_c_reach(arena, outline, function ? function : &all, &outline->functions);
    if (!function)
        s.items.items[0] = s.items.items[--s.items.count];
    WEFT_EACH (item, outline->items)
        if (!item->parameters && !item->body)
            check_declaration(&s, item, item->first);
    WEFT_EACH (item, s.items)
        for (const weft_c_token *t = (*item)->body; t < (*item)->last; t++)
            if (weft_c_is(t, "static"))
                check_declaration(&s, *item, t);
}
