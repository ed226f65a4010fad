/* A macro declares a table's private copy, and each function that uses the table has its own. But
 * where an address may pass between functions, the entry holds the only copy, and lends it to them
 * through an array of pointers, which becomes their first parameter. */
#include "point/tables.h"

#include "point/addresses.h"
#include "point/changes.h"
#include "point/names.h"

typedef struct rewriter {
    weft_arena *arena;
    const weft_outline *outline;
    weft_c_changes changes;
    weft_map tables; /* from a name to its last declaration */
    weft_c_items declarations;
    WEFT_LIST(const weft_c_token *) names; /* each once */
} rewriter;

static const char *macro_of(const rewriter *r, const weft_c_item *table)
{
    return weft_format(r->arena, "WEFT_TABLE_%s", weft_c_spell(r->arena, table->name));
}

/* Strings are for the host's messages, and a pointer has only its private copies. */
static void rewrite_variable(rewriter *r, const weft_c_item *item)
{
    if (weft_c_hold_strings(item->equals, item->last) ||
        weft_c_first(item->first, item->equals, " * "))
        weft_c_erase(&r->changes, item->first, item->last);
    else
        weft_c_surround(&r->changes, item->first, "__constant ", "");
    if (!item->name || !weft_c_is_table(r->outline, item->first, item->last))
        return;
    for (const weft_c_token *t = item->first; (t = weft_c_next_variable(t));) {
        if (!weft_c_find(&r->tables, t))
            WEFT_PUSH(r->arena, r->names, t);
        *weft_map_at(r->arena, &r->tables, t->text, (size_t)t->length) = (void *)item;
    }
    WEFT_PUSH(r->arena, r->declarations, item);
    weft_text text = {.arena = r->arena};
    weft_text_print(&text, "\n#undef %s\n#define %s ", macro_of(r, item), macro_of(r, item));
    for (const weft_c_token *t = item->first; t <= item->last; t++)
        if (!weft_c_is(t, "static"))
            weft_c_add_tokens(&text, t, t);
    weft_text_print(&text, "\n#define %s_EXISTS\n#line %d\n", macro_of(r, item), item->last->line);
    weft_c_surround(&r->changes, item->last, "", text.bytes);
}

static bool is_hidden(const rewriter *r, const weft_c_item *function, const weft_c_item *table)
{
    for (const weft_c_token *t = function->parameters; t && t < function->body; t++)
        if (weft_c_find(&r->tables, t) == table)
            return true;
    return false;
}

/* Declares the tables that an item needs, in their order. */
static const char *copies_for(const rewriter *r, const weft_c_item *item)
{
    weft_text text = {.arena = r->arena};
    weft_c_items needed = weft_c_reach(r->arena, r->outline, item, &r->tables);
    WEFT_EACH (table, r->declarations)
        WEFT_EACH (other, needed)
            if (*other == *table && !is_hidden(r, item, *table))
                weft_text_print(&text, "%s ", macro_of(r, *table));
    return weft_text_string(&text);
}

/* Whether an array's address is compared, or subtracted from another. */
static bool is_compared(const weft_c_token *t)
{
    const weft_c_token *first = t - weft_c_is(t - 1, "&");
    bool is_address = first < t || !weft_c_is(t + 1, "[");
    return is_address && (weft_c_is_among(first - 1, " - < > ") || weft_c_starts(first - 2, "==") ||
                          weft_c_starts(first - 2, "!=") || weft_c_starts(t + 1, "==") ||
                          weft_c_starts(t + 1, "!="));
}

/* Whether a mention of a table only reads a number from it. */
static bool reads_number(const rewriter *r, const weft_c_item *table, const weft_c_token *t)
{
    const weft_c_token *name = table->first, *before = t - 1;
    while ((name = weft_c_next_variable(name)) && !weft_c_same(name, t))
        continue;
    if (weft_c_find(&r->outline->macros, weft_c_enclosing(t) - 1))
        return false;
    int rank = weft_c_rank(r->outline, name);
    for (t++; weft_c_is(t, "["); t = weft_c_closing(t) + 1)
        rank--;
    while (weft_c_is(before, "("))
        before--;
    while (weft_c_is(t, ")"))
        t++;
    return rank <= 0 && !weft_c_is(before, "&") && !weft_c_is(t, ".") && !weft_c_starts(t, "->");
}

/* Whether a table is an argument of a function that cannot hand its address back. */
static bool is_passed_down(const rewriter *r, const weft_c_token *t)
{
    const weft_c_token *open = weft_c_enclosing(t);
    const weft_c_item *callee = weft_c_find(&r->outline->functions, open - 1);
    return weft_c_is(open, "(") && callee && !callee->earlier &&
           !weft_c_may_return_address(r->outline, callee);
}

/* Whether a helper may keep a table's address: itself, in a macro or through another table. */
static bool keeps_address(const rewriter *r, const weft_c_item *helper)
{
    weft_c_items items = weft_c_reach(r->arena, r->outline, helper, &r->tables);
    WEFT_EACH (item, items)
        for (const weft_c_token *t = (*item)->first; t <= (*item)->last; t++) {
            const weft_c_item *table = weft_c_find(&r->tables, t);
            if (!table || t == table->name || weft_c_is_member(t) || weft_c_is(t - 1, "sizeof"))
                continue;
            if (*item != helper || !(reads_number(r, table, t) || is_passed_down(r, t)))
                return true;
        }
    return false;
}

/* Whether a helper that uses a table may hand on its address, or compare it with another. */
static bool needs_one_copy(const rewriter *r, const weft_c_item *helper)
{
    WEFT_EACH (name, r->names)
        for (const weft_c_token *t = helper->parameters;
             weft_c_is(*name + 1, "[") &&
             (t = weft_c_next_use(r->outline, *name, t, helper->last));)
            if (is_compared(t))
                return true;
    return weft_c_may_return_address(r->outline, helper) && keeps_address(r, helper);
}

/* ---- Lending. A table's name becomes that of a pointer to the entry's copy. */

static void point_to_copy(rewriter *r, const weft_c_token *t)
{
    if (!weft_c_is(t - 1, "sizeof") && !weft_c_is(t - 2, "sizeof"))
        weft_c_surround(&r->changes, t, "(*weft_lent_", ")");
}

/* Whether the function has a variable of its own with that name. */
static bool declares(const rewriter *r, const weft_c_item *function, const weft_c_token *name)
{
    for (const weft_c_token *t = function->parameters; t < function->last; t++)
        if (weft_c_same(t, name) && !weft_c_is_member(t) &&
            !weft_c_next_use(r->outline, name, t - 1, t))
            return true;
    return false;
}

static void borrow(rewriter *r, const weft_c_item *function)
{
    weft_text text = {.arena = r->arena};
    WEFT_EACH (name, r->names) {
        const weft_c_item *table = weft_c_find(&r->tables, *name);
        const weft_c_token *t =
            weft_c_next_use(r->outline, *name, function->parameters, function->last);
        if (!t && (!weft_c_is_in_macro(r->arena, r->outline, function, *name) ||
                   declares(r, function, *name)))
            continue;
        const char *own = weft_c_spell(r->arena, *name);
        weft_text_print(&text,
                        "\n#ifdef %s_EXISTS\n__typeof__(({ %s &%s; })) weft_lent_%s = "
                        "weft_lent[%td];\n#endif",
                        macro_of(r, table), copies_for(r, table), own, own, name - r->names.items);
        for (; t; t = weft_c_next_use(r->outline, *name, t, function->last))
            point_to_copy(r, t);
    }
    weft_text_print(&text, "\n#line %d\n", function->body->line);
    weft_c_surround(&r->changes, function->body, "", text.bytes);
}

static void pass_tables(rewriter *r, const weft_c_token *open, const char *first)
{
    bool is_void = weft_c_is(open + 1, "void") && weft_c_is(open + 2, ")");
    weft_c_surround(&r->changes, open, "", first);
    weft_c_surround(&r->changes, open, "", is_void || weft_c_is(open + 1, ")") ? "" : ", ");
    weft_c_erase(&r->changes, open + 1, open + is_void);
}

static void pass_in_calls(rewriter *r, const weft_c_item *item, const weft_map *borrowers)
{
    for (const weft_c_token *t = item->body; t && t < item->last; t++)
        if (weft_c_find(borrowers, t) && weft_c_is(t + 1, "("))
            pass_tables(r, t + 1, "weft_lent");
}

/* The functions that use tables, themselves or through others. */
static weft_map find_borrowers(const rewriter *r)
{
    weft_map borrowers = {0};
    for (size_t known = SIZE_MAX; known != borrowers.count;) {
        known = borrowers.count;
        WEFT_EACH (item, r->outline->items) {
            if (!item->body || !item->name || !item->parameters)
                continue;
            bool borrows = *copies_for(r, item);
            weft_c_items used = weft_c_reach(r->arena, r->outline, item, &borrowers);
            WEFT_EACH (other, used)
                borrows |= weft_c_find(&borrowers, (*other)->name) != NULL;
            if (borrows)
                *weft_map_at(r->arena, &borrowers, item->name->text, (size_t)item->name->length) =
                    item;
        }
    }
    return borrowers;
}

/* WEFT_LEND declares the tables, and the array that points to those which are compiled. */
static const char *define_lending(const rewriter *r)
{
    weft_text text = {.arena = r->arena}, pointers = text;
    WEFT_EACH (name, r->names) {
        const char *own = weft_c_spell(r->arena, *name);
        weft_text_print(&text,
                        "#ifdef %s_EXISTS\n#define WEFT_LENT_%s &%s\n#else\n"
                        "#define WEFT_LENT_%s 0\n#endif\n",
                        macro_of(r, weft_c_find(&r->tables, *name)), own, own, own);
        weft_text_print(&pointers, "WEFT_LENT_%s, ", own);
    }
    weft_text_add(&text, "#define WEFT_LEND ");
    WEFT_EACH (table, r->declarations)
        if (weft_c_find(&r->tables, (*table)->name) == *table)
            weft_text_print(&text, "%s ", macro_of(r, *table));
    weft_text_print(&text, "const void *weft_lent[] = {%s};\n", weft_text_string(&pointers));
    return text.bytes;
}

/* Returns whether the entry is among the borrowers. */
static bool lend_tables(rewriter *r, const weft_c_token *entry)
{
    weft_map borrowers = find_borrowers(r);
    WEFT_EACH (macro, r->outline->definitions) {
        pass_in_calls(r, *macro, &borrowers);
        WEFT_EACH (name, r->names)
            for (const weft_c_token *t = (*macro)->body - 1;
                 (t = weft_c_next_in_macro(r->outline, *name, *macro, t));)
                point_to_copy(r, t);
    }
    WEFT_EACH (item, r->outline->items) {
        if (!item->name || !item->parameters || !weft_c_find(&borrowers, item->name))
            continue;
        pass_tables(r, item->parameters, "const void **weft_lent");
        pass_in_calls(r, item, &borrowers);
        if (item->body)
            borrow(r, item);
    }
    return weft_c_find(&borrowers, entry);
}

const char *weft_tabled_text(weft_arena *arena, const weft_outline *outline,
                             const weft_c_token *entry)
{
    rewriter r = {arena, outline, .changes = {.arena = arena}};
    weft_text text = {.arena = arena};
    WEFT_EACH (item, outline->items)
        if (item->equals && !item->parameters)
            rewrite_variable(&r, item);
    WEFT_EACH (table, r.declarations)
        weft_text_print(&text, "#define %s\n", macro_of(&r, *table));
    bool lends = false;
    WEFT_EACH (item, outline->items)
        lends |= item->body && item->parameters && item->name && !weft_c_same(item->name, entry) &&
                 needs_one_copy(&r, item);
    if (lends && !weft_c_find(&outline->functions, entry)) /* PoCL crashes if it is undeclared */
        weft_text_add(&text,
                      "__attribute__((unavailable(\"a function that a macro makes cannot call a "
                      "helper that hands on a table's address\"))) void weft_lent(void);\n");
    const char *ending = lends && lend_tables(&r, entry) ? define_lending(&r) : "";
    WEFT_EACH (item, outline->items) {
        if (lends || !item->body || !item->parameters)
            continue;
        weft_c_surround(&r.changes, item->body, "",
                        weft_format(arena, "%s{", copies_for(&r, item)));
        weft_c_surround(&r.changes, item->last, "}", "");
    }
    weft_text_print(&text, "%s%s", weft_c_rewrite(arena, outline->text, &r.changes.map), ending);
    return text.bytes;
}
