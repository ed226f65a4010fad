/* Giving variables new values: assignment, unpacking, `+=` and a list's append(). */
#include <string.h>

#include "lang/evaluator.h"
#include "ops/python.h"

static void set_variable(weft_evaluator *evaluator, weft_variable *variable,
                         const weft_value *value, bool may_be_result)
{
    variable->value = value;
    if (may_be_result && !variable->frame->parent)
        evaluator->result = (weft_named){variable->name, value};
}

/* Evaluates the keys of a NAME or a POSTFIX, whose variable must have a value already. */
static weft_lvalue evaluate_target(weft_evaluator *evaluator, weft_frame *frame,
                                   const weft_syntax *syntax)
{
    const weft_syntax *name = syntax->children.count ? weft_syntax_child(syntax, 0) : syntax;
    weft_lvalue target = {.syntax = syntax, .variable = weft_frame_find(frame, name->text)};
    if (!target.variable || !target.variable->value) {
        weft_look_up(evaluator, frame, name); /* which explains a name that means nothing */
        WEFT_REFUSE(evaluator->arena, "'%s' is a built-in here; assign to the name first",
                    name->text);
    }
    for (int child = 1; child < syntax->children.count; child++) {
        const weft_syntax *key = weft_syntax_child(weft_syntax_child(syntax, child), 0);
        WEFT_PUSH(evaluator->arena, target.keys, weft_evaluate(evaluator, frame, key));
    }
    return target;
}

static weft_scope *point_at_key(weft_evaluator *evaluator, const weft_lvalue *target, int key)
{
    return weft_point_at(evaluator, weft_syntax_child(target->syntax, key + 1));
}

/* The variable's value, and then what each of the first `count` keys picks from the one before. */
static const weft_value **read_path(weft_evaluator *evaluator, const weft_lvalue *target, int count)
{
    const weft_value **path =
        WEFT_ALLOCATE(evaluator->arena, const weft_value *, (size_t)count + 1);
    path[0] = target->variable->value;
    for (int key = 0; key < count; key++)
        path[key + 1] = weft_ops_get_item(point_at_key(evaluator, target, key), path[key],
                                          target->keys.items[key]);
    return path;
}

static const weft_value *load(weft_evaluator *evaluator, const weft_lvalue *target)
{
    return read_path(evaluator, target, target->keys.count)[target->keys.count];
}

static bool has_items(const weft_value *value)
{
    return value->kind == WEFT_VALUE_LIST ||
           (value->kind == WEFT_VALUE_ARRAY && value->node->shape->rank);
}

/* Whether an array's subscript gives a copy in NumPy. */
static bool picks_a_copy(const weft_value *key)
{
    for (int item = 0; key->kind == WEFT_VALUE_TUPLE && item < key->count; item++)
        if (has_items(key->items[item]) || key->items[item]->kind == WEFT_VALUE_TUPLE)
            return true;
    return has_items(key);
}

/* Keeps track of a change that Python would also make to another variable's value. */
static void note_change(weft_evaluator *evaluator, const weft_lvalue *target)
{
    weft_variable *variable = target->variable;
    variable->holds_argument &=
        variable->value->kind == WEFT_VALUE_ARRAY || variable->value->kind == WEFT_VALUE_LIST;
    variable->holds_part &= has_items(variable->value);
    if (variable->holds_argument) {
        variable->frame->changed_argument = variable;
        variable->frame->change_position = target->syntax->position;
    }
    if (!variable->holds_part || variable->unread)
        return;
    variable->unread = weft_map_find(&evaluator->change_at, target->syntax);
    if (variable->unread)
        return;
    weft_change change = {variable->name, target->syntax->position, false};
    variable->unread = WEFT_DUPLICATE(evaluator->arena, weft_change, &change, 1);
    weft_map_put(evaluator->arena, &evaluator->change_at, target->syntax, variable->unread);
    WEFT_PUSH(evaluator->arena, evaluator->changes, variable->unread);
}

void weft_check_changes(weft_evaluator *evaluator)
{
    WEFT_EACH (change, evaluator->changes)
        if (!(*change)->was_read)
            WEFT_REFUSE_AT(evaluator->source, (*change)->position,
                           "this changes '%s' and not the value that it is a part of, and nothing "
                           "reads '%s' again: values are immutable; assign to the whole, as in "
                           "a[i] = value",
                           (*change)->name, (*change)->name);
}

static void store(weft_evaluator *evaluator, const weft_lvalue *target, const weft_value *value)
{
    weft_variable *variable = target->variable;
    int count = target->keys.count;
    const weft_value **path = read_path(evaluator, target, count ? count - 1 : 0);
    for (int key = count - 1; key >= 0; key--) {
        weft_scope *scope = point_at_key(evaluator, target, key);
        const weft_value *at = target->keys.items[key];
        if (key < count - 1 && path[key]->kind == WEFT_VALUE_ARRAY && picks_a_copy(at))
            WEFT_REFUSE(evaluator->arena, "an index array picks a copy, so assigning into that "
                                          "does nothing; use one subscript, as in x[index, 0] = 1");
        value = !key && variable->owns_list ? weft_python_overwrite(scope, path[0], at, value)
                                            : weft_ops_set_item(scope, path[key], at, value);
    }
    note_change(evaluator, target);
    variable->owns_list = count && value->kind == WEFT_VALUE_LIST;
    set_variable(evaluator, variable, value, true);
}

static void unpack(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *targets,
                   const weft_value *value, unsigned flags)
{
    weft_point_at(evaluator, targets);
    weft_value_list items = weft_collect(evaluator, value);
    int plain = 0;
    WEFT_EACH (target, targets->children)
        plain += (*target)->kind != WEFT_SYNTAX_STARRED;
    bool has_star = plain < targets->children.count;
    if (has_star ? items.count < plain : items.count != plain)
        WEFT_REFUSE_AT(evaluator->source, targets->position,
                       "cannot unpack %d value%s into %s%d target%s", items.count,
                       items.count == 1 ? "" : "s", has_star ? "at least " : "", plain,
                       plain == 1 ? "" : "s");

    int next = 0;
    WEFT_EACH (target, targets->children) {
        if ((*target)->kind != WEFT_SYNTAX_STARRED) {
            weft_bind(evaluator, frame, *target, items.items[next++], flags);
            continue;
        }
        int count = items.count - plain;
        const weft_value *rest = weft_value_sequence(evaluator->scope, WEFT_VALUE_LIST, count,
                                                     count ? &items.items[next] : NULL);
        weft_bind(evaluator, frame, weft_syntax_child(*target, 0), rest, flags);
        next += count;
    }
}

void weft_bind(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *target,
               const weft_value *value, unsigned flags)
{
    weft_evaluator_descend(evaluator, target);
    if (target->kind == WEFT_SYNTAX_NAME) {
        weft_variable *variable = weft_frame_find(frame, target->text);
        *variable =
            (weft_variable){variable->name, .frame = variable->frame,
                            .holds_part = flags & WEFT_BIND_PART, .loops = evaluator->loops};
        set_variable(evaluator, variable, value, flags & WEFT_BIND_RESULT);
    } else if (target->kind == WEFT_SYNTAX_POSTFIX) {
        weft_lvalue part = evaluate_target(evaluator, frame, target);
        store(evaluator, &part, value);
    } else {
        unpack(evaluator, frame, target, value, flags);
    }
    evaluator->depth--;
}

/* A list shares its items with the lists that grew from it, each seeing its own count of them. The
 * longest may grow in place, so that appending in a loop takes linear time. */
static const weft_value *extended(weft_evaluator *evaluator, const weft_value *list,
                                  weft_value_list items)
{
    weft_arena *arena = evaluator->arena;
    weft_value_list *buffer = weft_map_find(&evaluator->list_buffers, list->items);
    if (!buffer || buffer->items != list->items || buffer->count != list->count) {
        buffer = WEFT_ALLOCATE(arena, weft_value_list, 1);
        *buffer = weft_collect(evaluator, list);
    }
    WEFT_EACH (item, items)
        WEFT_PUSH(arena, *buffer, *item);
    weft_map_put(arena, &evaluator->list_buffers, buffer->items, buffer);
    weft_value longer = {.kind = WEFT_VALUE_LIST, .count = buffer->count, .items = buffer->items};
    return WEFT_DUPLICATE(arena, weft_value, &longer, 1);
}

void weft_lvalue_extend(weft_evaluator *evaluator, const weft_lvalue *target, weft_value_list items)
{
    store(evaluator, target, extended(evaluator, load(evaluator, target), items));
}

void weft_update(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *statement)
{
    weft_lvalue target = evaluate_target(evaluator, frame, weft_syntax_child(statement, 0));
    const weft_value *old = load(evaluator, &target);
    const weft_value *operand = weft_evaluate(evaluator, frame, weft_syntax_child(statement, 1));
    weft_scope *scope = weft_point_at(evaluator, statement);
    if (weft_python_is_range(old))
        WEFT_REFUSE(evaluator->arena, "a range cannot be updated; use arange(), or list()");
    if (old->kind == WEFT_VALUE_LIST && operand->kind != WEFT_VALUE_ARRAY &&
        !strcmp(statement->text, "+"))
        weft_lvalue_extend(evaluator, &target, weft_collect(evaluator, operand));
    else
        store(evaluator, &target, weft_ops_update(scope, statement->text, old, operand));
}
