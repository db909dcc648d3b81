/* A `whole` container is exchanged only where it has changed, and must still be current all over.
 */
#include "tests/support/twin.h"

SKEL_FN(uint8_t, repeat, (index(i, j), whole(uint8_t, table)), { return table[j]; })
SKEL_FN(uint8_t, bump, (in(uint8_t, x), index(i), param(int64_t, period)),
        { return (uint8_t)(x + (i % period == period - 1)); })
SKEL_FN(bool, is_not, (in(uint8_t, x), param(uint8_t, unwanted)), { return x != unwanted; })

/* Every device of every rank reads all of it. */
static void expect_current_everywhere(const twin *table) {
    twin *const copies = even_twin(SKEL_UINT8, MATRIX(4 * skel_ranks(), table->count));
    skel_map(copies->data, repeat(table->data));
    for (int64_t k = 0; k < copies->count; k++) copies->cells[k] = table->cells[k % table->count];
    expect_match(copies);
}

static int random_place(const twin *table) {
    const int last = (int)table->count - 1;
    return one_in(4) ? last : random_between(0, last);
}

/* Few values, so that a piece often changes back to what it was, or to zero. */
static uint8_t random_value(void) { return (uint8_t)random_between(0, 2); }

static void set_one(twin *table) {
    const int place = random_place(table);
    skel_set(table->data, place, table->cells[place] = random_value());
}

static void write_on_one_rank(twin *table) {
    const int place = random_place(table);
    const skel_range mine = local_cells(table->data);
    table->cells[place] = random_value();
    if (mine.begin <= place && place < mine.end) upload(table);
}

static void scatter_a_stretch(twin *table) {
    const int first = random_place(table), count = random_between(0, (int)table->count - first);
    uint8_t *const values = scratch(uint8_t, count);
    for (int k = 0; k < count; k++) table->cells[first + k] = values[k] = random_value();
    skel_scatter_rows(table->data, first, count, values);
}

static void map_a_few(twin *table) {
    const int period = random_between(1, 400);
    skel_map(table->data, bump(period), table->data);
    for (int64_t k = period - 1; k < table->count; k += period)
        table->cells[k] = (uint8_t)((int)table->cells[k] + 1);
}

static void put_a_few(twin *table) {
    const twin *const places = twin_between(SKEL_INT32, ARRAY(3), 0, (int)table->count - 1);
    const twin *const values = twin_between(SKEL_UINT8, places->shape, 0, 2);
    skel_put(table->data, places->data, values->data);
    for (int k = 0; k < places->count; k++) table->cells[(int)places->cells[k]] = values->cells[k];
}

static void clear(twin *table) {
    skel_fill(table->data, 0);
    table->cells = scratch(double, table->count);
}

static void shorten(twin *table) {
    skel_filter(table->data, is_not(2), table->data);
    int64_t count = 0;
    for (int64_t k = 0; k < table->count; k++)
        if (table->cells[k] != 2) table->cells[count++] = table->cells[k];
    become_array(table, table->cells, count);
}

static void move_rows(twin *table) { split_somehow(table->data); }

PROPERTY(follows_any_series_of_partial_changes, 50) {
    static void (*const changes[])(twin *) = {set_one,   write_on_one_rank, scatter_a_stretch,
                                              map_a_few, put_a_few,         clear,
                                              shorten,   move_rows};
    twin *const table = twin_between(SKEL_UINT8, random_shape(1, 3000), 0, 2);
    expect_current_everywhere(table);
    for (int turn = 0; turn < 10 && table->count; turn++) {
        const int change = random_between(0, LENGTH(changes) - 1);
        note("change %d", change);
        changes[change](table);
        if (!one_in(3)) expect_current_everywhere(table);
    }
    expect_current_everywhere(table);
    expect_match(table);
}

TEST(one_changed_element_does_not_send_the_rest) {
    enum { LENGTH = 1 << 18 };
    const twin *const table = random_twin(SKEL_UINT8, ARRAY(LENGTH));
    expect_current_everywhere(table);
    skel_set(table->data, 5, table->cells[5] = table->cells[5] == 0);
    skel_map(table->data, bump(2 * LENGTH), table->data);
    const skel_communication before = skel_communicated();
    expect_current_everywhere(table);
    const skel_communication after = skel_communicated();
    expect(after.message_bytes + after.collective_bytes <
           before.message_bytes + before.collective_bytes + LENGTH / 16);
}
