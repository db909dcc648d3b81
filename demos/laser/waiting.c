#include "demos/laser/waiting.h"

/* clang-format off */
SKEL_CODE(
/* Where the bits of a stretch lie: those of the one that ends, and of the one that begins. */
typedef struct {
    uint32_t closed_slots; /* all of the word's but the top one */
    uint32_t out_mask, out_of_word, into_register;
    uint32_t in_mask, out_of_register;
} laser_swap;
)

SKEL_FN(uint32_t, swap_slots,
        (in(uint32_t, word), in(uint32_t, last), in(uint32_t, next), param(laser_swap, swap),
         out(uint32_t, new_last)), {
    const uint32_t arrived = word >> swap.out_of_word & swap.out_mask;
    *new_last = (last & ~(swap.out_mask << swap.into_register)) | arrived << swap.into_register;
    return (word & ~swap.closed_slots) | (next >> swap.out_of_register & swap.in_mask);
})

SKEL_CODE(
enum { LASER_TURN = 32 }; /* steps */

/* A word of a list has four lives. Takes a turn off each, and gives those that end in it a slot. */
SKEL_INLINE uint64_t laser_age_lives(uint64_t lives, uint64_t *slots) {
    const uint64_t ones = 0x0001000100010001;
    const uint64_t lasting = (lives + (0x7fff - LASER_TURN) * ones) >> 15 & ones;
    const uint64_t kept = lives & lasting * 0xffff;
    for (uint64_t ending = lives ^ kept; ending; ending >>= 16)
        if (ending & 0xffff) *slots += (uint64_t)1 << (2 * (ending & 0xffff) - 2);
    return kept - LASER_TURN * lasting;
})

/* T_exchange moves the photons that entered the registers in the last turn to the front of the
   list, and fills the registers with those that expire in the next. */
#define LASER_EXCHANGE(T, words)                                                                   \
    SKEL_FN(T, T##_exchange,                                                                       \
            (in(T, list), in(uint32_t, early), in(uint32_t, late), param(uint32_t, tau_c),         \
             out(uint32_t, new_early), out(uint32_t, new_late)), {                                 \
        uint64_t slots = (uint64_t)late << 32 | early;                                             \
        while (slots) {                                                                            \
            const uint32_t step = (uint32_t)__builtin_ctzll(slots) / 2;                            \
            slots -= (uint64_t)1 << 2 * step;                                                      \
            SKEL_UNROLL for (int k = words - 1; k > 0; k--)                                        \
                list.lives[k] = list.lives[k] << 16 | list.lives[k - 1] >> 48;                     \
            list.lives[0] = list.lives[0] << 16 | (tau_c + step - LASER_TURN);                     \
        }                                                                                          \
        SKEL_UNROLL for (int k = 0; k < words; k++)                                                \
            list.lives[k] = laser_age_lives(list.lives[k], &slots);                                \
        *new_early = (uint32_t)slots;                                                              \
        *new_late = (uint32_t)(slots >> 32);                                                       \
        return list;                                                                               \
    })

LASER_EXCHANGE(laser_short_list, 3)
LASER_EXCHANGE(laser_long_list, 16)
/* clang-format on */

_Static_assert(LASER_TURN == 2 * LASER_REGISTER_SLOTS, "a list is served by two registers");

laser_waiting waiting_new(skel_data *words, uint32_t word_slots, uint32_t tau_c,
                          uint32_t capacity) {
    laser_waiting waiting = {.word_slots = word_slots, .tau_c = tau_c, .capacity = capacity};
    if (tau_c <= word_slots) return waiting;
    waiting.stretch = 1;
    while (2 * waiting.stretch < word_slots) waiting.stretch *= 2;
    waiting.ring_slots = tau_c - 1;
    if (waiting.ring_slots > LASER_MAX_REGISTERS * LASER_REGISTER_SLOTS) {
        waiting.ring_slots = LASER_TURN;
        waiting.lists = capacity <= LASER_SHORT_LIST ? skel_like(laser_short_list, words)
                                                     : skel_like(laser_long_list, words);
    }
    for (uint32_t k = 0; k * LASER_REGISTER_SLOTS < waiting.ring_slots; k++)
        waiting.registers[k] = skel_like(uint32_t, words);
    return waiting;
}

typedef struct {
    skel_data *holder;
    uint32_t first, length; /* in that register */
    uint32_t steps_left;
} stretch;

/* The last stretch of the ring may be short. */
static stretch stretch_at(const laser_waiting *waiting, int64_t step) {
    const uint32_t slot = (uint32_t)(step % waiting->ring_slots), first = slot & -waiting->stretch;
    const uint32_t rest = waiting->ring_slots - first;
    const uint32_t length = rest < waiting->stretch ? rest : waiting->stretch;
    return (stretch){waiting->registers[first / LASER_REGISTER_SLOTS], first % LASER_REGISTER_SLOTS,
                     length, first + length - slot};
}

int64_t waiting_leeway(const laser_waiting *waiting, int64_t step) {
    return waiting->ring_slots ? stretch_at(waiting, step).steps_left : INT64_MAX;
}

static uint32_t mask_of(uint32_t slots) { return (1u << 2 * slots) - 1; }

static void swap_stretches(const laser_waiting *waiting, skel_data *words, stretch last,
                           stretch next) {
    const uint32_t closed = waiting->word_slots - 1;
    const laser_swap swap = {.closed_slots = mask_of(closed),
                             .out_mask = mask_of(last.length),
                             .out_of_word = 2 * (closed - last.length),
                             .into_register = 2 * last.first,
                             .in_mask = mask_of(next.length),
                             .out_of_register = 2 * next.first};
    skel_map(skel_fields(words, last.holder), swap_slots(swap), words, last.holder, next.holder);
}

void waiting_exchange(const laser_waiting *waiting, skel_data *words, int64_t step) {
    const stretch next = stretch_at(waiting, step);
    swap_stretches(waiting, words, stretch_at(waiting, step - 1), next);
    if (!waiting->lists || step % LASER_TURN) return;

    skel_data *early = waiting->registers[0], *late = waiting->registers[1];
    skel_map(skel_fields(waiting->lists, early, late),
             waiting->capacity <= LASER_SHORT_LIST ? laser_short_list_exchange(waiting->tau_c)
                                                   : laser_long_list_exchange(waiting->tau_c),
             waiting->lists, early, late);
    swap_stretches(waiting, words, (stretch){.holder = early}, next); /* only now is `next` right */
}
