/* A function that is named without being called becomes its number. For each type of pointer, a
 * chooser at the end of the text calls the function that a number stands for. */
#include "point/pointers.h"

#include <string.h>

#include "point/edit.h"

typedef struct numbering {
    weft_edit edit;
    const weft_outline *outline;
    weft_map types;     /* from a typedef's name to its item */
    weft_map variables; /* of the present function, from a name to its type's item */
    weft_map is_target; /* by item */
} numbering;

/* The parameters in `typedef result (*name)(parameters);`, or NULL for any other item. */
static const weft_c_token *parameters_of_type(const weft_c_item *item)
{
    const weft_c_token *name = item->name;
    bool is_type = weft_c_is(item->first, "typedef") && name && weft_c_is(name - 1, "*") &&
                   weft_c_is(name - 2, "(") && weft_c_is(name + 1, ")") && weft_c_is(name + 2, "(");
    return is_type ? name + 2 : NULL;
}

/* The last token of the parameter that starts at `t`, before any brackets. `next` gets the token
 * after the whole parameter. */
static const weft_c_token *end_of_type(const weft_c_token *t, const weft_c_token *close,
                                       const weft_c_token **next)
{
    *next = weft_c_first(t, close, " , ");
    *next = *next ? *next : close;
    const weft_c_token *bracket = weft_c_first(t, *next, " [ ");
    return (bracket ? bracket : *next) - 1;
}

static bool is_named(const weft_c_token *first, const weft_c_token *last)
{
    return last > first && last->kind == WEFT_C_WORD &&
           !weft_c_is_among(last, " char const double float int long short ") &&
           !(last == first + 1 && weft_c_is_among(first, " const struct enum "));
}

/* A result and its parameters, without names or qualifiers. */
static const char *spell_type(weft_arena *arena, const weft_c_token *result,
                              const weft_c_token *open)
{
    weft_text text = {.arena = arena};
    weft_c_add_tokens(&text, result, result);
    const weft_c_token *close = weft_c_closing(open), *next = open;
    for (const weft_c_token *first = open + 1; first < close; first = next + 1) {
        const weft_c_token *last = end_of_type(first, close, &next);
        for (const weft_c_token *t = first; t <= last - is_named(first, last); t++)
            if (!weft_c_is_among(t, " const restrict "))
                weft_text_print(&text, "%.*s", t->length, t->text);
        weft_text_add(&text, last + 1 < next ? "*," : ",");
    }
    return text.bytes;
}

static bool has_type(weft_arena *arena, const weft_c_item *function, const weft_c_item *type)
{
    const char *own = spell_type(arena, function->name - 1, function->parameters);
    const char *wanted = spell_type(arena, type->name - 3, parameters_of_type(type));
    return !strcmp(own + (*own == ' '), wanted + (*wanted == ' '));
}

/* Writes the chooser's head, and returns the arguments that it passes on. */
static const char *write_head(weft_text *text, const weft_c_item *type)
{
    weft_text arguments = {.arena = text->arena};
    weft_text_add(text, " static ");
    weft_c_add_tokens(text, type->first + 1, type->name - 3);
    weft_text_print(text, " %.*s_choose(int weft_number", type->name->length, type->name->text);
    const weft_c_token *open = parameters_of_type(type), *close = weft_c_closing(open),
                       *next = open;
    int count = 0;
    for (const weft_c_token *first = open + 1; first < close; first = next + 1, count++) {
        const weft_c_token *last = end_of_type(first, close, &next);
        if (first == last && weft_c_is(first, "void"))
            break;
        weft_text_add(text, ", ");
        weft_c_add_tokens(text, first, last - is_named(first, last));
        weft_text_print(text, " weft_%d", count);
        weft_c_add_tokens(text, last + 1, next - 1);
        weft_text_print(&arguments, "%sweft_%d", count ? ", " : "", count);
    }
    weft_text_add(text, ")");
    return weft_text_string(&arguments);
}

static void write_chooser(numbering *n, const weft_c_item *type)
{
    weft_text *text = &n->edit.text;
    const char *arguments = write_head(text, type);
    weft_text_add(text, "\n{\n");
    WEFT_EACH (item, n->outline->items)
        if (weft_map_find(&n->is_target, item) && has_type(text->arena, item, type))
            weft_text_print(text, "    if (weft_number == %td)\n        return %.*s(%s);\n",
                            item - n->outline->items.items + 1, item->name->length,
                            item->name->text, arguments);
    weft_text_add(text, "}\n");
}

static void rewrite_type(numbering *n, const weft_c_item *type)
{
    for (const weft_c_token *t = type->first + 1; t < type->last; t++)
        if (t != type->name)
            weft_edit_replace(&n->edit, t, t == type->first + 1 ? "int " : "");
    weft_edit_insert(&n->edit, type->last->text + 1, "");
    write_head(&n->edit.text, type);
    weft_text_add(&n->edit.text, ";");
    *weft_map_at(n->edit.text.arena, &n->types, type->name->text, (size_t)type->name->length) =
        (void *)type;
}

/* A name that follows a type is a variable's, and hides any function of that name. */
static void rewrite_function(numbering *n, const weft_c_item *function)
{
    weft_arena *arena = n->edit.text.arena;
    weft_map hidden = n->variables = (weft_map){0};
    for (const weft_c_token *t = function->parameters; t < function->last; t++) {
        const weft_c_item *type = weft_c_find(&n->variables, t);
        const weft_c_item *target = weft_c_find(&n->outline->functions, t);
        bool is_declared =
            (t[-1].kind == WEFT_C_WORD && !weft_c_is_among(t - 1, " return else ")) ||
            (target && weft_c_is_among(t + 1, " = [ ")) || weft_c_is(t - 1, "*");
        if (is_declared && t->kind == WEFT_C_WORD && !weft_c_is(t + 1, "(")) {
            *weft_map_at(arena, &n->variables, t->text, (size_t)t->length) =
                weft_c_find(&n->types, t - 1);
            *weft_map_at(arena, &hidden, t->text, (size_t)t->length) = n;
        } else if (type && weft_c_is(t + 1, "(")) {
            weft_edit_replace(&n->edit, t,
                              weft_format(arena, "%s_choose", weft_c_spell(arena, type->name)));
            weft_edit_replace(&n->edit, t + 1,
                              weft_format(arena, "(%s%s", weft_c_spell(arena, t),
                                          weft_c_is(t + 2, ")") ? "" : ", "));
        } else if (target && target->parameters && !weft_c_find(&hidden, t) &&
                   weft_c_is_among(t - 1, " ( , = ? : ") && weft_c_is_among(t + 1, " ) , ; : ")) {
            weft_map_put(arena, &n->is_target, target, target);
            weft_edit_replace(&n->edit, t,
                              weft_format(arena, "%td", target - n->outline->items.items + 1));
        }
    }
}

const char *weft_numbered_text(weft_arena *arena, const weft_outline *outline)
{
    numbering n = {{{.arena = arena}, outline->text}, .outline = outline};
    WEFT_EACH (item, outline->items) {
        if (parameters_of_type(item))
            rewrite_type(&n, item);
        else if (n.types.count && item->body && item->parameters)
            rewrite_function(&n, item);
    }
    weft_edit_finish(&n.edit);
    WEFT_EACH (item, outline->items)
        if (parameters_of_type(item))
            write_chooser(&n, item);
    return weft_text_string(&n.edit.text);
}
