#include "demos/splotch/store.h"

#include "demos/common/failure.h"
#include "demos/splotch/spacing.h"
#include "demos/splotch/web.h"

#include <stdlib.h>
#include <string.h>

enum { WEB_PARTICLES_PER_STAR = 10 };

typedef struct stored_block {
    char label[MAX_LABEL];
    block_request request; /* whose label is the one above */
    skel_data *columns[3];
    struct stored_block *next;
} stored_block;

static skel_data *const *add(block_store *store, block_request request,
                             skel_data *const columns[]) {
    stored_block *block = demo_allocate(1, sizeof *block);
    demo_agree();
    *block = (stored_block){.request = request, .next = store->blocks};
    snprintf(block->label, sizeof block->label, "%s", request.label);
    block->request.label = block->label;
    memcpy(block->columns, columns, (size_t)request.width * sizeof *columns);
    store->blocks = block;
    return block->columns;
}

static bool is_web(const block_store *store) { return !strcmp(store->name.path, STORE_WEB); }

static const stored_block *find(const block_store *store, block_request request) {
    const stored_block *block = store->blocks;
    while (block && (strcmp(block->label, request.label) != 0 ||
                     block->request.type != request.type || block->request.width != request.width ||
                     (block->request.present != request.present && !is_web(store))))
        block = block->next;
    return block;
}

static void make_web(block_store *store) {
    const int64_t star_count = store->web_particles / WEB_PARTICLES_PER_STAR;
    const int64_t gas_count = store->web_particles - star_count;
    store->source.header = (piece_header){.count = {[GAS] = gas_count, [STARS] = star_count},
                                          .box = {WEB_SIDE, WEB_SIDE, WEB_SIDE}};
    const splotch_particles gas = web_gas(gas_count), stars = web_stars(star_count);
    add(store, (block_request){"POS", GAS, 3, -1}, gas.position);
    add(store, (block_request){"HSML", GAS, 1, -1}, &gas.size);
    add(store, (block_request){"U", GAS, 1, -1}, gas.colour);
    add(store, (block_request){"RHO", GAS, 1, -1}, &gas.intensity);
    add(store, (block_request){"POS", STARS, 3, -1}, stars.position);
    add(store, (block_request){"AGE", STARS, 1, -1}, stars.colour);
}

static snapshot_name name_in(const splotch_settings *settings) {
    snapshot_name name = {.pieces = settings->numfiles,
                          .prefers_hdf5 = settings->simtype == SIMTYPE_HDF5};
    const int number = settings->fidx - settings->fidx % settings->snapshot_spacing;
    char folder[PATH_MAX + 16] = "";
    if (*settings->snapdir) snprintf(folder, sizeof folder, "%s%03d/", settings->snapdir, number);
    if (*settings->snapshot)
        memcpy(name.path, settings->snapshot, sizeof name.path);
    else if (snprintf(name.path, sizeof name.path, "%s%s%s%s%03d", settings->datadir,
                      *settings->datadir ? "/" : "", folder, settings->infile, number) >= PATH_MAX)
        demo_fail("datadir, snapdir and infile make too long a path");
    return name;
}

void store_select(block_store *store, const splotch_settings *settings) {
    const snapshot_name name = name_in(settings);
    if (!strcmp(name.path, store->name.path) && name.pieces == store->name.pieces &&
        name.prefers_hdf5 == store->name.prefers_hdf5)
        return;
    const double start = skel_time();
    store_clear(store);
    store->name = name;
    if (is_web(store))
        make_web(store);
    else
        store->source = snapshot_open(&name);
    store->seconds += skel_time() - start;
}

bool store_has(const block_store *store, const char *label, int type) {
    const block_request request = {label, type, 1, -1};
    return find(store, request) || (!is_web(store) && snapshot_has(&store->source, &request));
}

skel_data *const *store_positions(block_store *store, int type) {
    return store_get(store, (block_request){"POS", type, 3, -1});
}

skel_data *const *store_get(block_store *store, block_request request) {
    const stored_block *known = find(store, request);
    if (known) return known->columns;
    const double start = skel_time(), earlier = store->seconds;
    skel_data *columns[3] = {0};
    if (request.width == 1 && !strcmp(request.label, STORE_SPACING)) {
        columns[0] = spacing_of(store_positions(store, request.type));
    } else if (request.width == 1 && !strcmp(request.label, STORE_DENSITY)) {
        columns[0] =
            density_of(*store_get(store, (block_request){STORE_SPACING, request.type, 1, -1}));
    } else if (is_web(store) && store->source.header.count[request.type]) {
        demo_fail("the built-in web has no block %s for type %d, only HSML, U and RHO for type 0 "
                  "and AGE for type 4",
                  request.label, request.type);
    } else {
        snapshot_read(&store->source, &request, columns);
        store->blocks_read++;
    }
    store->seconds = earlier + skel_time() - start;
    return add(store, request, columns);
}

void store_clear(block_store *store) {
    for (stored_block *block; (block = store->blocks); free(block)) {
        store->blocks = block->next;
        for (int k = 0; k < block->request.width; k++) skel_free(block->columns[k]);
    }
    snapshot_close(&store->source);
    store->source = (snapshot){0};
    *store->name.path = '\0';
}
