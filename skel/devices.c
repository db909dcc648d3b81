#include "skel/devices.h"

#include "cuda/device.h"
#include "dist/settings.h"
#include "dist/watch.h"
#include "omp/device.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_ON_NODE = 64 };

typedef struct {
    int count;
    skel_gpu_info at[MOST_ON_NODE];
} gpu_list;

skel_devices skel_rank_devices = {.host = &skel_cpu};

static void print_list(FILE *out, const gpu_list *list, const char *separator) {
    for (const skel_gpu_info *gpu = list->at; gpu < list->at + list->count; gpu++)
        fprintf(out, "%s%d: %s (sm_%d, %s)", gpu == list->at ? "" : separator, gpu->index,
                gpu->name, gpu->architecture, skel_say_bytes((double)gpu->memory_bytes).text);
}

static int list_all(gpu_list *list) {
    const int count = skel_cuda_list(list->at, MOST_ON_NODE);
    list->count = (int)skel_clamp(count, 0, MOST_ON_NODE);
    return count;
}

void skel_devices_answer_queries(skel_team *team) {
    const bool lists = strcasecmp(skel_settings.devices, "list") == 0;
    if (!lists && !*skel_settings.cuda_check) return;
    bool ok = true;
    if (team->rank == 0 && lists) {
        gpu_list all;
        if (list_all(&all) <= 0) printf("no GPUs: %s", skel_last_error());
        print_list(stdout, &all, "\n");
        putchar('\n');
    } else if (team->rank == 0) {
        ok = skel_cuda_check(skel_settings.cuda_check);
    }
    skel_finalize();
    exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* A number is an index if there is such a GPU, and otherwise part of a name, as in 4090. */
static bool is_named_by(const char *item, const gpu_list *all, int k) {
    char *end;
    const long index = strtol(item, &end, 10);
    const bool is_index = !*end && (index < all->count || strlen(item) < 3);
    return is_index ? index == k : strcasestr(all->at[k].name, item) != NULL;
}

static bool refuse_item(const char *item, const gpu_list *all) {
    char *text;
    size_t size;
    FILE *out = skel_open_text(&text, &size);
    print_list(out, all, ", ");
    fclose(out);
    skel_refuse("SKEL_DEVICES names \"%s\", but the GPUs are %s", item, text);
    free(text);
    return false;
}

static bool pick_named(const gpu_list *all, gpu_list *picked) {
    bool is_picked[MOST_ON_NODE] = {false};
    char items[SKEL_SETTING_BYTES], *rest;
    memcpy(items, skel_settings.devices, sizeof items);
    for (char *item = strtok_r(items, ",", &rest); item; item = strtok_r(NULL, ",", &rest)) {
        item += strspn(item, " ");
        for (char *end = item + strlen(item); end > item && end[-1] == ' ';) *--end = '\0';
        bool found = false;
        for (int k = 0; k < all->count; k++) {
            if (!is_named_by(item, all, k)) continue;
            if (!is_picked[k]) picked->at[picked->count++] = all->at[k];
            found = is_picked[k] = true;
        }
        if (!found) return refuse_item(item, all);
    }
    if (picked->count == 0) *picked = *all;
    return true;
}

/* The GPUs that this rank may use, before its node's ranks share them out. */
static bool find_candidates(gpu_list *picked, bool advises) {
    picked->count = 0;
    if (skel_settings.backend == SKEL_BACKEND_OMP) return true;
    gpu_list all;
    const int count = list_all(&all);
    if (count > 0 && skel_cuda_can_compile()) return pick_named(&all, picked);
    if (skel_settings.backend == SKEL_BACKEND_CUDA)
        return skel_refuse("SKEL_BACKEND is cuda, but %s", skel_last_error());
    if (count != 0 && advises) skel_notice("running on the CPU: %s", skel_last_error());
    return true;
}

/* Ranks share with those that have the same first candidate. A launcher may have shown each its
 * own. */
static skel_range share_out(const skel_team *team, const gpu_list *picked) {
    typedef struct {
        unsigned char uuid[sizeof picked->at->uuid];
    } name;
    name mine = {{0}};
    if (picked->count > 0) memcpy(mine.uuid, picked->at->uuid, sizeof mine);
    const skel_group node = team->transport->split(team->comm, SKEL_COLOUR_BY_NODE);
    name *names = skel_allocate((size_t)node.ranks, sizeof *names);
    node.transport->all_gather(node.comm, &mine, names, sizeof mine);
    node.transport->release(node.comm);
    int sharers = 0, position = 0;
    for (int rank = 0; rank < node.ranks; rank++) {
        if (rank == node.rank) position = sharers;
        sharers += memcmp(&names[rank], &mine, sizeof mine) == 0;
    }
    free(names);
    if (picked->count == 0 || sharers <= picked->count)
        return skel_slice((skel_range){0, picked->count}, position, sharers, 1);
    const int one = position * picked->count / sharers;
    return (skel_range){one, one + 1};
}

void skel_devices_open(skel_team *team) {
    gpu_list picked;
    if (!skel_agree(team, find_candidates(&picked, team->rank == 0)))
        skel_fail("%s", skel_last_error());
    if (!skel_team_reduce(team, picked.count, SKEL_REDUCE_MAX)) return;
    const skel_range mine = share_out(team, &picked);
    skel_devices *devices = &skel_rank_devices;
    devices->cpu_share = skel_settings.cpu_share;
    for (int64_t k = mine.begin; k < mine.end && devices->gpu_count < SKEL_MAX_GPUS; k++) {
        skel_device *gpu = skel_cuda_open(picked.at[k].index);
        /* MPI libraries expect the GPU whose context is current, which is the first. */
        gpu->is_reached_by_mpi =
            k == mine.begin && !skel_settings.stages_mpi && skel_mpi_reaches_gpus();
        if (skel_is_watching) skel_watch_gpu(gpu);
        devices->gpus[devices->gpu_count++] = gpu;
        skel_show_plan("rank %d drives GPU %d, %s", team->rank, picked.at[k].index,
                       picked.at[k].name);
    }
}

void skel_devices_wait(void) {
    for (int k = 0; k < skel_rank_devices.gpu_count; k++)
        skel_rank_devices.gpus[k]->wait(skel_rank_devices.gpus[k]);
}

void skel_devices_close(void) {
    skel_memory_drop_kept();
    while (skel_rank_devices.gpu_count > 0)
        skel_cuda_close(skel_rank_devices.gpus[--skel_rank_devices.gpu_count]);
}
