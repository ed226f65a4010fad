/* Iterating over sequences, arrays and generators. */
#include "lang/evaluator.h"

struct weft_iterator {
    weft_object object;

    /* Over a tuple, a list or an array */
    const weft_value *sequence;
    int64_t next, count;

    /* Over a generator, which is as lazy as Python's */
    const weft_syntax *generator;
    weft_frame *frame;
    WEFT_LIST(weft_iterator *) loops; /* one for each clause that is under way */
    bool is_running;
};

static weft_iterator *new_iterator(weft_arena *arena)
{
    weft_iterator *iterator = WEFT_ALLOCATE(arena, weft_iterator, 1);
    iterator->object = WEFT_OBJECT_ITERATOR;
    return iterator;
}

weft_iterator *weft_iterate(weft_evaluator *evaluator, const weft_value *iterable)
{
    if (weft_object_of(iterable) == WEFT_OBJECT_ITERATOR)
        return (weft_iterator *)iterable->opaque;
    weft_iterator *iterator = new_iterator(evaluator->arena);
    iterator->sequence = iterable;
    if (weft_value_is_sequence(iterable))
        iterator->count = iterable->count;
    else if (iterable->kind == WEFT_VALUE_ARRAY && iterable->node->shape->rank)
        iterator->count = weft_value_length(evaluator->scope, iterable);
    else
        WEFT_REFUSE(evaluator->arena, "cannot iterate over %s%s",
                    weft_value_describe(evaluator->scope, iterable),
                    iterable->kind == WEFT_VALUE_INT ? "; to count, use range()" : "");
    if (iterator->count > WEFT_MAX_EVALUATION_STEPS)
        weft_evaluator_spend(evaluator, iterator->count); /* which refuses it before it starts */
    return iterator;
}

const weft_value *weft_iterator_over(weft_evaluator *evaluator, weft_value_list items)
{
    weft_iterator *iterator =
        weft_iterate(evaluator, weft_value_sequence(evaluator->scope, WEFT_VALUE_LIST, items.count,
                                                    items.items));
    return weft_object_value(evaluator->arena, &iterator->object, "an iterator");
}

/* Starts the generator's next clause, whose iterable is evaluated in `frame`. */
static void start_loop(weft_evaluator *evaluator, weft_iterator *iterator, weft_frame *frame)
{
    const weft_syntax *clause = weft_syntax_child(iterator->generator, iterator->loops.count + 1);
    const weft_value *iterable = weft_evaluate(evaluator, frame, weft_syntax_child(clause, 1));
    weft_point_at(evaluator, weft_syntax_child(clause, 1));
    WEFT_PUSH(evaluator->arena, iterator->loops, weft_iterate(evaluator, iterable));
}

const weft_value *weft_generator_new(weft_evaluator *evaluator, weft_frame *frame,
                                     const weft_syntax *syntax)
{
    weft_iterator *iterator = new_iterator(evaluator->arena);
    iterator->generator = syntax;
    iterator->frame = weft_frame_new(evaluator->arena, frame, syntax->locals);
    start_loop(evaluator, iterator, frame);
    return weft_object_value(evaluator->arena, &iterator->object, "a generator");
}

static bool passes_filters(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *clause)
{
    for (int child = 2; child < clause->children.count; child++)
        if (!weft_evaluate_condition(evaluator, frame, weft_syntax_child(clause, child)))
            return false;
    return true;
}

static const weft_value *generate(weft_evaluator *evaluator, weft_iterator *iterator)
{
    const weft_syntax *generator = iterator->generator;
    while (iterator->loops.count) {
        int depth = iterator->loops.count;
        const weft_syntax *clause = weft_syntax_child(generator, depth);
        const weft_value *item = weft_iterator_next(evaluator, iterator->loops.items[depth - 1]);
        if (!item) {
            iterator->loops.count--;
            continue;
        }
        weft_bind(evaluator, iterator->frame, weft_syntax_child(clause, 0), item, 0);
        if (!passes_filters(evaluator, iterator->frame, clause))
            continue;
        if (clause == weft_syntax_last(generator))
            return weft_evaluate(evaluator, iterator->frame, weft_syntax_child(generator, 0));
        start_loop(evaluator, iterator, iterator->frame);
    }
    return NULL;
}

/* Leaves errors pointing where they did, at whatever is consuming the generator. */
static const weft_value *resume(weft_evaluator *evaluator, weft_iterator *iterator)
{
    int position = evaluator->source->position;
    weft_evaluator_descend(evaluator, iterator->generator);
    if (iterator->is_running)
        WEFT_REFUSE(evaluator->arena, "this generator reads from itself; use a list");
    iterator->is_running = true;
    const weft_value *item = generate(evaluator, iterator);
    iterator->is_running = false;
    evaluator->depth--;
    evaluator->source->position = position;
    return item;
}

const weft_value *weft_iterator_next(weft_evaluator *evaluator, weft_iterator *iterator)
{
    if (iterator->generator)
        return resume(evaluator, iterator);
    if (iterator->next == iterator->count)
        return NULL;
    weft_evaluator_spend(evaluator, 1);
    if (iterator->sequence->kind != WEFT_VALUE_ARRAY)
        return iterator->sequence->items[iterator->next++];
    return weft_ops_get_item(evaluator->scope, iterator->sequence,
                             weft_value_int(evaluator->scope, iterator->next++));
}

weft_value_list weft_collect(weft_evaluator *evaluator, const weft_value *iterable)
{
    weft_iterator *iterator = weft_iterate(evaluator, iterable);
    weft_value_list items = {0};
    for (const weft_value *item; (item = weft_iterator_next(evaluator, iterator));)
        WEFT_PUSH(evaluator->arena, items, item);
    return items;
}

const weft_value *weft_collect_as(weft_evaluator *evaluator, weft_value_kind kind,
                                  const weft_value *iterable)
{
    weft_value_list items = weft_collect(evaluator, iterable);
    return weft_value_sequence(evaluator->scope, kind, items.count, items.items);
}
