/* einsum(): reading its subscripts, and contracting its operands two at a time in a good order. */
#include <math.h>
#include <string.h>

#include "ops/builtin.h"
#include "ops/contract.h"
#include "ops/promote.h"

/* Labels are the letters in alphabetical order, and then an ellipsis's axes from the right. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTER_COUNT = sizeof letters - 1, MOST_OPERANDS = 64, MOST_SEARCHED = 10 };

__extension__ typedef unsigned __int128 label_set;

typedef struct expression {
    const weft_op_call *call;
    const char *subscripts;
    int count;
    weft_factor factors[MOST_OPERANDS];
    weft_labels result;
    int64_t extents[WEFT_MAX_LABELS];
    int ellipsis_rank;
} expression;

/* ---- Subscripts */

/* One operand's subscripts, or the result's. */
typedef struct word {
    weft_labels labels;
    int ellipsis; /* where it stands among the letters, or -1 */
} word;

static word read_word(const expression *e, const char **text)
{
    word word = {.ellipsis = -1};
    for (; **text && **text != ',' && strncmp(*text, "->", 2) != 0; ++*text) {
        const char *letter = strchr(letters, **text);
        if (letter && word.labels.count < WEFT_MAX_RANK) {
            word.labels.items[word.labels.count++] = (int)(letter - letters);
        } else if (word.ellipsis < 0 && !strncmp(*text, "...", 3)) {
            word.ellipsis = word.labels.count;
            *text += 2;
        } else if (**text != ' ') {
            weft_call_refuse(e->call,
                             "cannot read '%s' from '%s' on; each operand has up to %d letters and "
                             "one '...', as in 'ij,jk->ik'",
                             e->subscripts, *text, WEFT_MAX_RANK);
        }
    }
    return word;
}

/* The word's labels, with its ellipsis standing for `width` axes. */
static weft_labels spell_out(const expression *e, const word *word, int width)
{
    if (word->labels.count + width > WEFT_MAX_RANK)
        weft_call_refuse(e->call, "the result would have more than the limit of %d axes",
                         WEFT_MAX_RANK);
    weft_labels labels = {0};
    for (int i = 0; i <= word->labels.count; i++) {
        for (int back = width - 1; i == word->ellipsis && back >= 0; back--)
            labels.items[labels.count++] = LETTER_COUNT + back;
        if (i < word->labels.count)
            labels.items[labels.count++] = word->labels.items[i];
    }
    return labels;
}

static void note_extents(expression *e, int operand)
{
    const weft_factor *factor = &e->factors[operand];
    const int64_t *extents = factor->node->shape->extents;
    for (int i = 0; i < factor->labels.count; i++) {
        int label = factor->labels.items[i];
        int64_t known = e->extents[label];
        bool fits = known == 1 || extents[i] == 1 || known == extents[i];
        for (int j = 0; j < i; j++)
            fits &= factor->labels.items[j] != label || extents[j] == extents[i];
        if (!fits)
            weft_call_refuse(e->call,
                             "in '%s', axis %d of operand %d, whose shape is %s, differs in extent "
                             "from an earlier axis named '%.*s'",
                             e->subscripts, i, operand, weft_call_shape_text(e->call, factor->node),
                             label < LETTER_COUNT ? 1 : 3,
                             label < LETTER_COUNT ? letters + label : "...");
        e->extents[label] = extents[i] == 1 ? known : extents[i];
    }
}

static void label_operand(expression *e, int operand, const word *word)
{
    weft_factor *factor = &e->factors[operand];
    int width = factor->node->shape->rank - word->labels.count;
    if (width < 0 || (width && word->ellipsis < 0))
        weft_call_refuse(e->call, "'%s' names %d axes of operand %d, but its shape is %s",
                         e->subscripts, word->labels.count, operand,
                         weft_call_shape_text(e->call, factor->node));
    factor->labels = spell_out(e, word, width);
    e->ellipsis_rank = (int)weft_greatest(e->ellipsis_rank, width);
    note_extents(e, operand);
}

/* Without an arrow, the result has the letters that appear once, in alphabetical order. */
static word result_word(const expression *e, const char *text)
{
    int uses[WEFT_MAX_LABELS] = {0};
    for (int i = 0; i < e->count; i++)
        for (int axis = 0; axis < e->factors[i].labels.count; axis++)
            uses[e->factors[i].labels.items[axis]]++;
    word word = {0};
    if (!*text) {
        for (int label = 0; label < LETTER_COUNT && word.labels.count <= WEFT_MAX_RANK; label++)
            if (uses[label] == 1)
                word.labels.items[word.labels.count++] = label;
        return word;
    }
    text += 2;
    word = read_word(e, &text);
    if (*text || (e->ellipsis_rank && word.ellipsis < 0))
        weft_call_refuse(e->call,
                         "'%s' needs one result after '->', with '...' if an operand has it",
                         e->subscripts);
    for (int i = 0; i < word.labels.count; i++) {
        if (!uses[word.labels.items[i]])
            weft_call_refuse(e->call, "in '%s', the result's '%c' is repeated, or in no operand",
                             e->subscripts, letters[word.labels.items[i]]);
        uses[word.labels.items[i]] = 0;
    }
    return word;
}

static void read_subscripts(expression *e)
{
    for (int label = 0; label < WEFT_MAX_LABELS; label++)
        e->extents[label] = 1;
    const char *text = e->subscripts;
    for (int i = 0; i < e->count; i++) {
        word word = read_word(e, &text);
        if ((*text == ',') != (i + 1 < e->count))
            weft_call_refuse(e->call, "'%s' does not describe the %d operands given", e->subscripts,
                             e->count);
        text += *text == ',';
        label_operand(e, i, &word);
    }
    word result = result_word(e, text);
    e->result = spell_out(e, &result, e->ellipsis_rank);
}

/* ---- Order. A contraction costs the size of the space of its factors' labels. */

static label_set set_of(const weft_labels *labels)
{
    label_set set = 0;
    for (int i = 0; i < labels->count; i++)
        set |= (label_set)1 << labels->items[i];
    return set;
}

static double size_of(const expression *e, label_set set)
{
    double size = 1;
    for (int label = 0; set; label++, set >>= 1)
        size *= set & 1 ? (double)e->extents[label] : 1;
    return size;
}

/* The labels that are still needed once a group of the factors has been contracted. */
static label_set needed_after(const expression *e, uint64_t group)
{
    label_set inside = 0, outside = set_of(&e->result);
    for (int i = 0; i < e->count; i++)
        *(group & weft_bit(i) ? &inside : &outside) |= set_of(&e->factors[i].labels);
    return inside & outside;
}

/* Contracts one or two factors that stand for `group`. */
static weft_factor contract(const expression *e, int count, const weft_factor *factors,
                            uint64_t group)
{
    weft_factor product = {.labels = e->result};
    if (__builtin_popcountll(group) < e->count) {
        label_set needed = needed_after(e, group);
        product.labels.count = 0;
        for (const weft_factor *factor = factors; factor < factors + count; factor++) {
            for (int i = 0; i < factor->labels.count; i++) {
                label_set label = (label_set)1 << factor->labels.items[i];
                if (needed & label && product.labels.count == WEFT_MAX_AXES)
                    weft_call_refuse(e->call, "a partial product would have too many axes");
                if (needed & label)
                    product.labels.items[product.labels.count++] = factor->labels.items[i];
                needed &= ~label;
            }
        }
    }
    product.node = weft_contract(e->call->scope, count, factors, &product.labels);
    return product;
}

/* With too many factors to search, contracts the cheapest pair of those that shrink the data most.
 */
static void contract_greedily(expression *e)
{
    double least_growth = INFINITY, least_cost = INFINITY;
    int first = 0, second = 1;
    for (int j = 1; j < e->count; j++) {
        for (int i = 0; i < j; i++) {
            label_set a = set_of(&e->factors[i].labels), b = set_of(&e->factors[j].labels);
            double cost = size_of(e, a | b);
            double growth = size_of(e, needed_after(e, weft_bit(i) | weft_bit(j))) - size_of(e, a) -
                            size_of(e, b);
            if (growth < least_growth || (growth == least_growth && cost < least_cost)) {
                least_growth = growth;
                least_cost = cost;
                first = i;
                second = j;
            }
        }
    }
    const weft_factor pair[] = {e->factors[first], e->factors[second]};
    e->factors[first] = contract(e, 2, pair, weft_bit(first) | weft_bit(second));
    e->factors[second] = e->factors[--e->count];
}

typedef struct grouping {
    label_set labels;
    double cost;
    unsigned first_part;
} grouping;

/* For every group of factors, the cheapest way to split it in two. */
static const grouping *search(const expression *e)
{
    grouping *best = WEFT_ALLOCATE(e->call->scope->arena, grouping, weft_bit(e->count));
    for (unsigned group = 1; group < weft_bit(e->count); group++) {
        best[group].labels = needed_after(e, group);
        unsigned lowest = group & -group;
        for (unsigned part = (group - 1) & group; part; part = (part - 1) & group) {
            if (!(part & lowest))
                continue;
            const grouping *a = &best[part], *b = &best[group ^ part];
            double cost = a->cost + b->cost + size_of(e, a->labels | b->labels);
            if (!best[group].first_part || cost < best[group].cost)
                best[group] = (grouping){best[group].labels, cost, part};
        }
    }
    return best;
}

static weft_factor contract_group(const expression *e, const grouping *best, unsigned group)
{
    unsigned part = best[group].first_part;
    if (!part)
        return contract(e, 1, &e->factors[__builtin_ctz(group)], group);
    const weft_factor pair[] = {contract_group(e, best, part),
                                contract_group(e, best, group ^ part)};
    return contract(e, 2, pair, group);
}

static const weft_value *einsum(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *operands = weft_call_value(call, "operands");
    if (!operands->count || operands->count > MOST_OPERANDS)
        weft_call_refuse(call, "it takes from 1 to %d operands, not %d", MOST_OPERANDS,
                         operands->count);
    expression *e = WEFT_ALLOCATE(s->arena, expression, 1);
    e->call = call;
    e->subscripts = weft_value_as_string(s, call->values[0], weft_call_role(call, "subscripts"));
    e->count = operands->count;
    weft_type type = WEFT_BOOL;
    weft_promotion factors = {0};
    for (int i = 0; i < e->count; i++) {
        const weft_node *node = e->factors[i].node = weft_value_as_node(s, operands->items[i]);
        type = weft_promotion_add(&factors, node->type, node->has_field_data);
    }
    type = weft_call_type(call, type);
    for (int i = 0; i < e->count; i++)
        e->factors[i].node = weft_array_cast(s, e->factors[i].node, weft_types[type].computed);
    read_subscripts(e);
    while (e->count > MOST_SEARCHED)
        contract_greedily(e);
    weft_factor product = contract_group(e, search(e), (unsigned)weft_bit(e->count) - 1);
    return weft_call_return(call, weft_array_cast(s, product.node, type));
}

/* The order is always chosen, so `optimize` changes nothing. */
const weft_builtin weft_einsum_builtins[] = {
    {"einsum", "subscripts, *operands, dtype=None, optimize=True", einsum, 0},
    {0},
};
