/* The values of the seeding demo's --set, one a line. */
#include "demos/seeding/parameters.h"
#include "tests/fuzz/fuzz.h"

void make_seeds(void) {
    ADD_SEED("ptMin=400\nB=0.002\nrMax=200\ndRmax=100\ncotMax=7\nbx=0.1\nkeep=3");
    ADD_SEED("zMin=-1e3\nzMax=1e3\nX0=0.1\nptCap=1e4\natlas=0");
}

bool fuzz(fuzz_input input) {
    seeding_parameters parameters = STANDARD_PARAMETERS;
    for (int k = 0; k < 32 && input.size; k++) {
        char *setting = as_text(cut_part(&input, "\n"));
        parameters_set(&parameters, setting);
        free(setting);
    }
    const seeding_rules rules = rules_of(&parameters);
    INSIST(rules.phi_bins >= 1 && rules.z_bins >= 1 && rules.shells >= 0);
    return true;
}
