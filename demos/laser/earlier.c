#include "demos/laser/earlier.h"

#include <string.h>

enum { REGISTER_LIFE = 32 };

typedef struct {
    skel_data *words, *stores;
    skel_entry entries[3];
} earlier_state;

static earlier_state new_state(const laser_lattice *lattice) {
    const laser_model model = lattice->model;
    skel_data *words = skel_matrix(uint32_t, skel_rows(lattice->words[0]), lattice->cols);
    earlier_state state = {words, .entries = {skel_keep_container("words", words)}};
    if (!lattice->waiting->ring_slots) return state;
    state.stores = model.tau_c <= REGISTER_LIFE            ? skel_like(uint64_t, words)
                   : model.max_photons <= LASER_SHORT_LIST ? skel_like(laser_short_list, words)
                                                           : skel_like(laser_long_list, words);
    state.entries[1] = skel_keep_container("stores", state.stores);
    return state;
}

static void free_state(earlier_state state) {
    skel_free(state.words);
    skel_free(state.stores);
}

bool earlier_is_in(const char *path, const laser_lattice *lattice) {
    const skel_entry current[] = {skel_keep_container("odd words", lattice->words[1]), {0}};
    if (skel_try_restore(path, current) != SKEL_RESTORE_FAILED) return false;
    const earlier_state state = new_state(lattice);
    const bool fits = skel_try_restore(path, state.entries) == SKEL_RESTORED;
    free_state(state);
    return fits;
}

/* This rank's lists, as their lives. */
typedef struct {
    uint16_t *lives;
    int64_t length;
} list_view;

static list_view view_lists(skel_data *lists, laser_model model) {
    if (model.max_photons <= LASER_SHORT_LIST)
        return (list_view){(void *)skel_view_write(laser_short_list, lists), LASER_SHORT_LIST};
    return (list_view){(void *)skel_view_write(laser_long_list, lists), LASER_LONG_LIST};
}

/* The containers of one side of the lattice, in the same way. */
typedef struct {
    uint32_t *words, *registers[LASER_MAX_REGISTERS];
    list_view lists;
} side_view;

static side_view view_side(const laser_lattice *lattice, int side) {
    const laser_waiting *waiting = &lattice->waiting[side];
    side_view view = {.words = skel_view_write(uint32_t, lattice->words[side])};
    for (int k = 0; k < LASER_MAX_REGISTERS && waiting->registers[k]; k++)
        view.registers[k] = skel_view_write(uint32_t, waiting->registers[k]);
    if (waiting->lists) view.lists = view_lists(waiting->lists, lattice->model);
    return view;
}

/* A cell's photons must come from the oldest to the youngest. */
static void add_photon(const laser_lattice *lattice, const side_view *to, int64_t at,
                       uint32_t due) {
    const waiting_place place = waiting_place_of(lattice->waiting, lattice->steps, due);
    if (place.holder == WAITING_IN_LIST) {
        uint16_t *list = to->lists.lives + at * to->lists.length;
        memmove(list + 1, list, (size_t)(to->lists.length - 1) * sizeof *list);
        *list = (uint16_t)place.slot;
    } else {
        uint32_t *cells = place.holder == WAITING_IN_WORD ? to->words : to->registers[place.holder];
        cells[at] += 1u << 2 * place.slot;
    }
}

void earlier_restore(const char *path, laser_lattice *lattice) {
    const earlier_state state = new_state(lattice);
    skel_restore(path, state.entries);
    const bool has_registers = state.stores && lattice->model.tau_c <= REGISTER_LIFE;
    const uint32_t *words = skel_view_read(uint32_t, state.words);
    const uint64_t *registers = has_registers ? skel_view_read(uint64_t, state.stores) : NULL;
    const list_view lists =
        state.stores && !has_registers ? view_lists(state.stores, lattice->model) : (list_view){0};
    const side_view sides[] = {view_side(lattice, 0), view_side(lattice, 1)};

    const skel_range rows = skel_local_rows(state.words);
    const int64_t cols = lattice->cols;
    for (int64_t k = 0; k < (rows.end - rows.begin) * cols; k++) {
        const side_view *to = &sides[k % cols % 2];
        const int64_t at = k / cols * ((cols + 1) / 2) + k % cols / 2;
        to->words[at] = words[k] << (state.stores ? lattice->rule.count_shift - 2 : 0);
        for (uint32_t due = 0; registers && due < REGISTER_LIFE; due++)
            for (uint64_t n = registers[k] >> 2 * due & 3; n > 0; n--)
                add_photon(lattice, to, at, due);
        for (int64_t n = (k + 1) * lists.length - 1; n >= k * lists.length; n--)
            if (lists.lives[n]) add_photon(lattice, to, at, lists.lives[n] - 1u);
    }

    skel_data *fields[LASER_MAX_FIELDS];
    for (int k = laser_fields(lattice, fields); k-- > 0;) skel_view_end(fields[k]);
    skel_view_end(state.words);
    if (state.stores) skel_view_end(state.stores);
    free_state(state);
}
