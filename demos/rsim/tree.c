/* The tree and the order of the facets both come from cutting sets in two, where the parts' bounds
   are smallest. */
#include "demos/rsim/tree.h"

#include "demos/common/failure.h"
#include "demos/rsim/mesh.h"

#include <stdlib.h>
#include <string.h>

/* Position, and then the normal. */
enum { AXES = 6 };

/* In a strip, normals that differ by 1 are as bad as this distance in the frame. */
static const float NORMAL_WEIGHT = 0.25f;

typedef struct {
    float low[AXES], high[AXES];
} bounds;

typedef struct {
    bounds bounds;
    int32_t facet;
} item;

typedef struct {
    item *items;
    int64_t count;
} item_set;

typedef struct {
    int axes;
    int64_t granule; /* the first part has a multiple of this many items */
    double (*measure)(const bounds *);
} cutting;

static item_set items_of(const facet *facets, int64_t count) {
    item *items = demo_allocate((size_t)count, sizeof *items);
    for (int32_t k = 0; k < count; k++) {
        const box b = box_of(&facets[k]);
        bounds *to = &items[k].bounds;
        for (int axis = 0; axis < 3; axis++) {
            to->low[axis] = -b.reach[opposite(axis)];
            to->high[axis] = b.reach[axis];
            to->low[3 + axis] = to->high[3 + axis] = NORMAL_WEIGHT * facets[k].normal[axis];
        }
        items[k].facet = k;
    }
    return (item_set){items, count};
}

static void include(bounds *b, const bounds *more) {
    for (int axis = 0; axis < AXES; axis++) {
        b->low[axis] = lesser(b->low[axis], more->low[axis]);
        b->high[axis] = greater(b->high[axis], more->high[axis]);
    }
}

static double surface_of(const bounds *b) {
    const double x = b->high[0] - b->low[0], y = b->high[1] - b->low[1], z = b->high[2] - b->low[2];
    return x * y + y * z + z * x;
}

static double girth_of(const bounds *b) {
    double sum = 0;
    for (int axis = 0; axis < AXES; axis++) sum += b->high[axis] - b->low[axis];
    return sum;
}

static int compare_along(const void *left, const void *right, void *axis) {
    const item *a = left, *b = right;
    const int k = *(int *)axis;
    const float gap =
        (a->bounds.low[k] + a->bounds.high[k]) - (b->bounds.low[k] + b->bounds.high[k]);
    return gap < 0 ? -1 : gap > 0 ? 1 : a->facet - b->facet;
}

static void sort_along(item_set set, int axis) {
    qsort_r(set.items, (size_t)set.count, sizeof(item), compare_along, &axis);
}

/* Leaves the first part in `set`, and returns the second. Each has an eighth or more. */
static item_set cut(item_set *set, cutting how) {
    const int64_t count = set->count, least = (count + 7) / 8;
    double *cost_after = demo_allocate((size_t)count, sizeof(double)), best_cost = INFINITY;
    int64_t best_at = how.granule;
    int best_axis = 0;
    for (int axis = 0; axis < how.axes; axis++) {
        sort_along(*set, axis);
        bounds before = set->items[0].bounds, after = set->items[count - 1].bounds;
        for (int64_t at = count - 1; at > 0; at--) {
            include(&after, &set->items[at].bounds);
            cost_after[at] = (double)(count - at) * how.measure(&after);
        }
        for (int64_t at = 1; at <= count - least; include(&before, &set->items[at++].bounds)) {
            if (at < least || at % how.granule) continue;
            const double cost = (double)at * how.measure(&before) + cost_after[at];
            if (cost < best_cost) best_cost = cost, best_at = at, best_axis = axis;
        }
    }
    free(cost_after);
    sort_along(*set, best_axis);
    set->count = best_at;
    return (item_set){set->items + best_at, count - best_at};
}

static void cut_into_strips(item_set set) {
    while (set.count > STRIP) cut_into_strips(cut(&set, (cutting){AXES, STRIP, girth_of}));
}

void sort_into_strips(facet *facets, int64_t count) {
    const item_set set = items_of(facets, count);
    cut_into_strips(set);
    facet *unsorted = demo_allocate((size_t)count, sizeof *facets);
    memcpy(unsorted, facets, (size_t)count * sizeof *facets);
    for (int64_t k = 0; k < count; k++) facets[k] = unsorted[set.items[k].facet];
    free(unsorted);
    free(set.items);
}

typedef struct {
    tree_node *nodes;
    int64_t count;
} growing_tree;

/* Cuts the largest part until there are enough, or all are small enough to be nodes of leaves. */
static int cut_into_branches(item_set set, item_set parts[BRANCHES]) {
    if (set.count <= BRANCHES) {
        for (int k = 0; k < set.count; k++) parts[k] = (item_set){set.items + k, 1};
        return (int)set.count;
    }
    int count = 1;
    for (parts[0] = set; count < BRANCHES; count++) {
        item_set *largest = parts;
        for (int k = 1; k < count; k++)
            if (parts[k].count > largest->count) largest = &parts[k];
        if (largest->count <= BRANCHES) break;
        parts[count] = cut(largest, (cutting){3, 1, surface_of});
    }
    return count;
}

/* Returns the set as a child. */
static int32_t add_node(growing_tree *tree, item_set set) {
    tree->nodes = with_room(tree->nodes, tree->count, sizeof(tree_node));
    const int64_t index = tree->count++;
    item_set parts[BRANCHES];
    const int count = cut_into_branches(set, parts);
    tree_node node = {0};
    for (int k = 0; k < count; k++) {
        const item_set part = parts[k];
        bounds b = part.items[0].bounds;
        for (int64_t at = 1; at < part.count; at++) include(&b, &part.items[at].bounds);
        for (int side = 0; side < SIDES; side++)
            node.reach[side][k] = side < 3 ? b.high[side] : -b.low[side - 3];
        node.child[k] = part.count == 1 ? ~part.items[0].facet : add_node(tree, part);
    }
    for (int k = count; k < BRANCHES; k++)
        for (int side = 0; side < SIDES; side++) node.reach[side][k] = -INFINITY;
    tree->nodes[index] = node;
    return (int32_t)index;
}

tree_node *tree_build(const facet *facets, int64_t count, int64_t *node_count) {
    const item_set set = items_of(facets, count);
    growing_tree tree = {0};
    add_node(&tree, set);
    free(set.items);
    *node_count = tree.count;
    return tree.nodes;
}
