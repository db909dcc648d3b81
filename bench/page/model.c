#include "model.h"

#include "plot.h"

#include <math.h>

enum { MOST_NODES = 1024 };

/* On one node the problem has this many times the measured cells. */
enum { NODE_SIZE = 16 };

typedef enum {
    HALOS,         /* a square grid in bands of rows, whose first and last have one neighbour */
    WRAPPED_HALOS, /* the same on a torus */
    ALL_TO_ALL,    /* each node sends equal parts of its share to all others */
    GATHERED_SIDE, /* each node gets a vector as long as the matrix is wide */
    FIXED_SIZE     /* work grows faster than the cells, so the measured problem is kept */
} pattern;

static const struct {
    const char *subject;
    pattern sends;
} demos[] = {{"jacobi", HALOS},       {"life-packed", WRAPPED_HALOS},     {"blur", HALOS},
             {"canny", HALOS},        {"laser", WRAPPED_HALOS},           {"seeding", FIXED_SIZE},
             {"splotch", ALL_TO_ALL}, {"rsim-propagation", GATHERED_SIDE}};

typedef struct {
    pattern sends;
    const row *node;    /* one rank with the most threads, for the time to compute */
    const row *counted; /* the most ranks, for what they send */
} evidence;

static evidence evidence_for(rows all, const char *subject, pattern sends) {
    evidence e = {.sends = sends};
    FOR_ROWS(r, all) {
        if (!is(r->subject, subject) || !is(r->sweep, "strong") || r->step_seconds == 0) continue;
        if (r->ranks == 1 && (!e.node || r->threads > e.node->threads)) e.node = r;
        if (r->ranks > (e.counted ? e.counted->ranks : 1)) e.counted = r;
    }
    return e;
}

/* Of the busiest node in a step, where `size` is a multiple of the measured cells. */
static double communicating_seconds(evidence e, network link, double nodes, double size) {
    if (nodes == 1) return 0;
    const double ranks = e.counted->ranks;
    double messages = e.counted->messages, bytes = e.counted->message_bytes,
           collective_bytes = e.counted->collective_bytes;
    if (e.sends == HALOS || e.sends == WRAPPED_HALOS) {
        const double neighbours = e.sends == HALOS ? fmin(nodes - 1, 2) / (2 - 2 / ranks) : 1;
        messages *= neighbours;
        bytes *= neighbours * sqrt(size);
    } else {
        const double others = (nodes - 1) / (ranks - 1);
        messages *= others;
        bytes *= (e.sends == GATHERED_SIDE ? sqrt(size) : size) * others * pow(ranks / nodes, 2);
        if (e.sends == GATHERED_SIDE) collective_bytes *= sqrt(size);
    }
    return 1e-6 * link.latency * (messages + e.counted->collectives * log2(nodes)) +
           1e-9 * (bytes + collective_bytes) / link.bandwidth;
}

static void project(plot *p, FILE *csv, evidence e, network link, bool is_weak) {
    const char *const scaling = is_weak ? "weak" : "strong";
    const double first_size = e.sends == FIXED_SIZE ? 1 : NODE_SIZE;
    for (int nodes = 1; nodes <= MOST_NODES; nodes *= 2) {
        const double size = is_weak ? first_size * nodes : first_size;
        const double computing = e.node->step_seconds * size / nodes;
        const double communicating = communicating_seconds(e, link, nodes, size);
        const double efficiency = computing / (computing + communicating);
        plot_add(p, say("%s, from %.3g cells", scaling, first_size * e.node->cells),
                 (plot_point){nodes, .y = 100 * efficiency});
        fprintf(csv, "%s,%s,%d,%.0f,%.5g,%.5g,%.4f,%g,%g\n", p->title, scaling, nodes,
                size * e.node->cells, computing, communicating, efficiency, link.latency,
                link.bandwidth);
    }
}

void write_model(FILE *page, FILE *csv, rows all, network link) {
    fputs("subject,scaling,nodes,cells,computing_seconds,communicating_seconds,efficiency,"
          "latency_us,bandwidth_gb_per_s\n",
          csv);
    fprintf(page,
            "<h2>A model of %d nodes</h2><p><b>These curves are a model, not measurements.</b> "
            "They join one node's measured time to the library's own counts of messages, and "
            "assume:</p><ul>"
            "<li>a message takes %g µs, a node sends %g GB/s, and a collective takes log₂ N "
            "messages in turn;</li>"
            "<li>each node is one rank, and keeps the measured rate however small its share;</li>"
            "<li>all work is shared evenly, none is repeated, and there is no noise, contention "
            "or overlap;</li>"
            "<li>one node starts with %d times the cells of the strong scaling above, but for "
            "seeding, which keeps its size. Grids stay square, in bands of rows.</li></ul>\n",
            MOST_NODES, link.latency, link.bandwidth, NODE_SIZE);
    for (size_t k = 0; k < sizeof demos / sizeof *demos; k++) {
        const evidence e = evidence_for(all, demos[k].subject, demos[k].sends);
        if (!e.node || !e.counted) {
            fprintf(page,
                    "<p>%s is skipped: it needs strong scaling on one rank and on several.</p>\n",
                    demos[k].subject);
            continue;
        }
        plot p = {demos[k].subject, "nodes", .y_label = "modelled efficiency, %"};
        project(&p, csv, e, link, false);
        if (e.sends != FIXED_SIZE) project(&p, csv, e, link, true);
        plot_write(page, &p);
    }
}
