/* What a call is given: its names and bytes for the profile, and its claim for the debug mode. */
#include "dist/call.h"
#include "dist/settings.h"
#include <string.h>

/* A query that a task makes opens no call, and is no part of the farm's. */
static skel_call *noting_call(void) {
    skel_call *c = skel_innermost_call();
    return c && skel_call_is_at(c, &skel_active.site) ? c : NULL;
}

/* Where arguments go. Those of a call's parts are the library's own, and may differ by rank. */
static skel_claim *open_claim(void) {
    skel_call *c = noting_call();
    return skel_settings.debug && c && c->parts == 0 ? &c->claim : NULL;
}

static void count_container(skel_call *c, const skel_data *data, skel_access access) {
    int k = 0;
    while (k < c->container_count && c->containers[k].data != data) k++;
    if (k == SKEL_MOST_NOTED) return;
    c->container_count += k == c->container_count;
    c->containers[k].data = data;
    const skel_access fresh = access & ~c->containers[k].access;
    c->containers[k].access |= access;
    if (fresh & SKEL_READ) c->container_bytes += (int64_t)data->host.size;
    if (fresh & SKEL_OVERWRITE) c->container_bytes += (int64_t)data->host.size;
}

/* One struct may go by several names. */
void skel_note_layout(skel_shape shape, const skel_type *type) {
    if (!open_claim()) return;
    skel_claim_add(open_claim(), "%s of %s", skel_say_shape(shape).text,
                   type->kind == SKEL_STRUCT ? skel_say("%zu-byte structs", type->size).text
                                             : skel_say_type(type).text);
}

void skel_note_container(const skel_data *data, skel_access access) {
    skel_call *c = noting_call();
    if (!c || c->parts > 0 || access & SKEL_LOCALLY) return;
    if (access) count_container(c, data, access);
    if (!skel_settings.debug) return;
    skel_note_layout(data->shape, &data->type);
    if (access && !c->comm && !c->has_compared) c->comm = data->team->comm;
}

static void name_call(skel_call *c, const char *name) {
    const size_t length = strlen(name);
    char *at = c->functions;
    for (; *at; at += strcspn(at, "+"), at += *at == '+')
        if (strncmp(at, name, length) == 0 && (at[length] == '+' || !at[length])) return;
    if (at + length + 2 > c->functions + sizeof c->functions) return;
    if (at > c->functions) *at++ = '+';
    memcpy(at, name, length + 1);
}

/* A function pointer has no name, so it goes by the place of the call. */
static void name_pointer(skel_call *c) {
    name_call(c, skel_say("pointer@%s:%d", basename(c->site.file), c->site.line).text);
    skel_claim_add(open_claim(), "a function pointer");
}

void skel_note_function(const skel_fn *fn) {
    skel_call *c = noting_call();
    if (c && fn->form == SKEL_FN_POINTER) name_pointer(c);
    if (!c || fn->form != SKEL_FN_MACRO || fn->info->result.unit->is_library) return;
    name_call(c, fn->info->source.name);
    skel_claim_add(open_claim(), "%s", fn->info->source.name);
    int whole = 0;
    for (const skel_arg *arg = fn->info->args; arg->role != SKEL_ARG_END; arg++) {
        const skel_type *type =
            arg->role == SKEL_ARG_WORK ? &skel_kinds[SKEL_INT64].type : &arg->type;
        if (arg->role == SKEL_ARG_PARAM || arg->role == SKEL_ARG_RANDOM ||
            arg->role == SKEL_ARG_WORK)
            skel_note_value(arg->name, type, fn->bound + arg->offset);
        const skel_data *bound = arg->role >= SKEL_ARG_WHOLE ? fn->whole[whole++] : NULL;
        if (bound && bound->alive && !bound->naming)
            skel_note_container(bound, arg->role == SKEL_ARG_ROW_OUT ? SKEL_MODIFY : SKEL_READ);
    }
}

void skel_note_operator(const skel_op *op) {
    static const char *const ready_made[] = {
        [SKEL_OP_SUM] = "skel_sum", [SKEL_OP_MIN] = "skel_min", [SKEL_OP_MAX] = "skel_max"};
    skel_call *c = noting_call();
    if (!c) return;
    const bool is_first = !c->has_operator;
    c->has_operator = true;
    if (op->family != SKEL_OP_USER) {
        /* Any later one is the library's own, and may be needed on some ranks only. */
        if (is_first) skel_claim_add(open_claim(), "%s", ready_made[op->family]);
    } else if (!op->info) {
        name_pointer(c);
    } else if (!op->info->type.unit->is_library) {
        name_call(c, op->info->source.name);
        skel_claim_add(open_claim(), "%s", op->info->source.name);
    }
}

void skel_note_number(const char *name, int64_t number) {
    skel_claim_add(open_claim(), "%s = %ld", name, number);
}

void skel_note_value(const char *name, const skel_type *type, const void *bytes) {
    skel_claim_add_value(open_claim(), name, type, bytes);
}

void skel_note_border(const char *side, const skel_border *border) {
    static const char *const rules[] = {[SKEL_BORDER_FUNCTION] = "a function",
                                        [SKEL_BORDER_WRAP] = "SKEL_WRAP",
                                        [SKEL_BORDER_CLAMP] = "SKEL_CLAMP",
                                        [SKEL_BORDER_MIRROR] = "SKEL_MIRROR"};
    if (border->rule == SKEL_BORDER_CONSTANT)
        skel_note_value(side, &border->constant.type, border->constant.bytes);
    else
        skel_claim_add(open_claim(), "%s = %s", side, rules[border->rule]);
}

void skel_note_cell_bytes(int64_t bytes) {
    skel_call *c = noting_call();
    if (!c) return;
    c->counts_own_bytes = true;
    skel_meters[SKEL_METER_CELL_BYTES] += bytes;
}
