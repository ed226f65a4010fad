/* Halos and all-reduces, as steps. Their operands are stored straight into what travels. */
#include "base/integer.h"
#include "graph/traffic.h"
#include "lower/bulk.h"

/* Messages need blocks of their own. */
static bool accepts_nothing(__attribute__((unused)) const weft_job *job,
                            __attribute__((unused)) int port,
                            __attribute__((unused)) const weft_operand *place)
{
    return false;
}

static int64_t bytes_of(weft_home home)
{
    return weft_shape_size(&home.layout->shape) * weft_types[home.layout->type].size;
}

/* ---- Halos */

static weft_home face_of(__attribute__((unused)) weft_arena *arena, const weft_job *job,
                         __attribute__((unused)) int port)
{
    return job->results[1];
}

static void lower_halo(weft_tasks *tasks, const weft_job *job)
{
    enum { FACE, HALO };
    weft_arena *arena = tasks->buffers->builder->arena;
    const weft_halo_details *details = job->details;
    weft_home face = job->results[1];
    const int64_t topic[] = {details->direction, details->distance, details->wraps,
                             face.layout->type};
    weft_traffic traffic = {weft_hash(topic, sizeof topic), .directions = 1U << details->direction};
    int64_t plane = bytes_of(face) / face.layout->shape.extents[0];
    for (const weft_halo_piece *p = details->pieces; p < details->pieces + details->count; p++)
        for (int64_t done = 0; done < p->count * plane; done += WEFT_MOST_MESSAGE_BYTES)
            WEFT_PUSH(arena, traffic.messages,
                      (weft_message){
                          p->is_sent, (int)p->peer, p->is_sent ? FACE : HALO,
                          p->first * plane + done,
                          .bytes = weft_least(p->count * plane - done, WEFT_MOST_MESSAGE_BYTES)});
    weft_parameters parameters = {0};
    WEFT_PUSH(arena, parameters, (weft_parameter){face.memory, WEFT_READ});
    WEFT_PUSH(arena, parameters, (weft_parameter){job->results[0].memory, WEFT_WRITE});
    weft_step step = {WEFT_STEP_HALO, .traffic = WEFT_DUPLICATE(arena, weft_traffic, &traffic, 1)};
    weft_tasks_add_step(tasks, step, parameters);
}

const weft_bulk_rule weft_halo_rule = {lower_halo, accepts_nothing, .part_for = face_of};

/* ---- All-reduces */

static weft_home column_of(weft_arena *arena, const weft_job *job, int port)
{
    weft_home column = job->results[0];
    weft_layout *layout = WEFT_DUPLICATE(arena, weft_layout, column.layout, 1);
    layout->shape = *job->node->operands[port]->shape;
    column.layout = layout;
    column.offset += port;
    return column;
}

static void lower_all_reduce(weft_tasks *tasks, const weft_job *job)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    const weft_all_reduce_details *details = job->details;
    weft_home home = job->results[0];
    int64_t bytes = bytes_of(home);
    int record_bytes = (int)details->record_length * weft_types[home.layout->type].size;
    weft_traffic traffic = {weft_hash(&bytes, sizeof bytes), bytes, .records = bytes / record_bytes,
                            .record_bytes = record_bytes, .merge = details->merge};
    weft_parameters parameters = {0};
    WEFT_PUSH(arena, parameters, (weft_parameter){home.memory, WEFT_READ_WRITE});
    weft_step step = {WEFT_STEP_ALL_REDUCE,
                      .traffic = WEFT_DUPLICATE(arena, weft_traffic, &traffic, 1)};
    weft_tasks_add_step(tasks, step, parameters);
}

const weft_bulk_rule weft_all_reduce_rule = {lower_all_reduce, accepts_nothing,
                                             .part_for = column_of};
