/* Device code: the machine that runs a tape. It is a work-group, whose items share the lanes. */
#ifndef WEFT_PLUGINS_SYCL_MACHINE_HPP
#define WEFT_PLUGINS_SYCL_MACHINE_HPP

#include "ops.hpp"

namespace weft
{

template <bool has_doubles> class machine
{
  public:
    machine(sycl::group<1> group, const weft_tape *tape, char *scratch, void *const *arguments)
        : group(group), item(group.get_local_linear_id()), items(group.get_local_linear_range()),
          tape(tape), scratch(scratch), arguments(arguments)
    {
    }

    /* The set-up runs as if it were a task before the first, so that there is one loop to compile.
     */
    void run() const
    {
        for (int64_t at = 8 * item; at < tape->image_bytes; at += 8 * items)
            word(at) = *reinterpret_cast<const int64_t *>(weft_tape_image(tape) + at);
        sycl::group_barrier(group);
        int begin = 0, end = tape->first_of_task;
        for (int64_t task = group.get_group_linear_id();; task += group.get_group_linear_range()) {
            for (int at = begin; at < end;)
                at = step(at) + 1;
            if (task >= tape->tasks)
                return;
            set_word(WEFT_TAPE_TASK, task);
            begin = tape->first_of_task;
            end = tape->instruction_count;
        }
    }

  private:
    int64_t &word(int64_t name) const
    {
        return *weft_tape_word(scratch, name);
    }

    void set_word(int64_t name, int64_t value) const
    {
        sycl::group_barrier(group);
        if (item == 0)
            word(name) = value;
        sycl::group_barrier(group);
    }

    /* Returns the instruction to go on after. */
    int step(int at) const
    {
        const weft_tape_instruction &next = weft_tape_instructions(tape)[at];
        int64_t count = word(next.count);
        if (next.kind == WEFT_TAPE_LOOP || next.kind == WEFT_TAPE_REPEAT) {
            bool is_start = next.kind == WEFT_TAPE_LOOP;
            int64_t turns = is_start ? 0 : word(next.turns) + 1;
            set_word(next.turns, turns);
            return is_start == (turns < count) ? at : next.partner;
        }
        if (item < count)
            work_on_lanes(next, count);
        sycl::group_barrier(group);
        return at;
    }

    [[gnu::noinline]] void work_on_lanes(const weft_tape_instruction &next, int64_t count) const
    {
        if (next.kind == WEFT_TAPE_INDEX || next.kind == WEFT_TAPE_ROUTE)
            evaluate(next, count);
        else if (next.kind == WEFT_TAPE_SCATTER)
            scatter(next, count);
        else if (next.kind == WEFT_TAPE_COPY)
            copy(next, count);
        else
            compute(next, count);
    }

    char *address(const weft_tape_place &place, int64_t lane) const
    {
        return weft_tape_address(&place, scratch, arguments, lane);
    }

    /* For a place with no route. */
    row row_of(const weft_tape_place &place) const
    {
        return {place.size ? address(place, 0) : nullptr, place.stride * place.size};
    }

    static void move(char *to, char *from, int size)
    {
        row source = {from, 0}, target = {to, 0};
        switch (size) {
        case 1: return target.write(0, source.read<uint8_t>(0));
        case 2: return target.write(0, source.read<uint16_t>(0));
        case 4: return target.write(0, source.read<uint32_t>(0));
        default: return target.write(0, source.read<uint64_t>(0));
        }
    }

    void evaluate(const weft_tape_instruction &next, int64_t count) const
    {
        const weft_tape_term *terms = weft_tape_terms(tape) + next.first_term;
        row result = row_of(next.result);
        for (int64_t lane = item; lane < count; lane += items) {
            int64_t index = weft_tape_evaluate(terms, next.term_count, scratch, lane);
            if (next.kind == WEFT_TAPE_INDEX && next.type == WEFT_I32)
                result.write(lane, static_cast<int32_t>(index));
            else
                result.write(lane, index);
        }
    }

    void copy(const weft_tape_instruction &next, int64_t count) const
    {
        const weft_tape_place to = next.result, from = next.operands[0];
        row offsets = row_of(next.operands[1]);
        for (int64_t lane = item; lane < count; lane += items) {
            int64_t offset = offsets.read<int64_t>(lane);
            move(address(to, lane), address(from, lane) + offset * from.size, from.size);
        }
    }

    /* Lanes that may meet go to one work-item. */
    void scatter(const weft_tape_instruction &next, int64_t count) const
    {
        row offsets = row_of(next.operands[1]), conditions = row_of(next.operands[2]);
        for (int64_t first = item; first < next.width; first += items) {
            for (int64_t lane = first; lane < count; lane += next.width) {
                if (!conditions.read<bool>(lane))
                    continue;
                char *from = address(next.operands[0], lane);
                char *to =
                    address(next.result, lane) + offsets.read<int64_t>(lane) * next.result.size;
                if (next.op == WEFT_OP_COUNT)
                    move(to, from, next.result.size);
                else
                    apply<has_doubles>(
                        next.op, next.type,
                        {WEFT_TAPE_OP, {to, 0}, {{to, 0}, {from, 0}}, 0, 1, 1, 0, 0});
            }
        }
    }

    void compute(const weft_tape_instruction &next, int64_t count) const
    {
        const weft_tape_place *operands = next.operands;
        work share = {next.kind,
                      row_of(next.result),
                      {row_of(operands[0]), row_of(operands[1]), row_of(operands[2])},
                      item,
                      count,
                      items,
                      word(next.turns),
                      next.pitch};
        if (next.op == WEFT_OP_CAST)
            cast<has_doubles>(next.type, next.operand_type, share);
        else
            apply<has_doubles>(next.op, next.kind == WEFT_TAPE_OP ? next.operand_type : next.type,
                               share);
    }

    sycl::group<1> group;
    int64_t item, items;
    const weft_tape *tape;
    char *scratch;
    void *const *arguments;
};

} // namespace weft

#endif
