/* The fold of a stencil's results, by way of a temporary. */
#include "skel/checks.h"
#include <skel/skeletons.h>

static const skel_type *result_of_last(const skel_fn *fn, const skel_type *otherwise) {
    while (fn->form == SKEL_FN_CHAIN && fn->chain.count > 0)
        fn = &fn->chain.stages[fn->chain.count - 1];
    return fn->form == SKEL_FN_MACRO ? &fn->info->result : otherwise;
}

void skel_stencil_fold_at(const skel_site *site, void *result, skel_type type, skel_op op,
                          const skel_sweep *call) {
    skel_enter(site);
    skel_check_container(call->input0, "the input", SKEL_READ | SKEL_IN_ANY_LAYOUT);
    skel_data values = skel_temp_like(call->input0, *result_of_last(&call->fn, &type));
    skel_stencil_at(site, skel_one_output(&values), call);
    skel_fold_at(site, result, type, op, &(skel_mapping){.input0 = &values});
    skel_temp_discard(&values);
}
