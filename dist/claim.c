#include "dist/claim.h"

#include "dist/team.h"
#include <stdlib.h>
#include <string.h>

void skel_claim_begin(skel_claim *claim, const skel_site *site) {
    enum { FILE_BYTES = 120 };
    const size_t length = strlen(site->file);
    *claim = (skel_claim){.rank = skel_active.team->rank};
    snprintf(claim->call, sizeof claim->call, "%s", skel_active.is_exiting ? "exit" : site->call);
    snprintf(claim->place, sizeof claim->place, "%s%s at %s:%d",
             skel_active.is_exiting ? "exit, after " : "", site->call,
             site->file + (length > FILE_BYTES ? length - FILE_BYTES : 0), site->line);
}

void skel_claim_add(skel_claim *claim, const char *format, ...) {
    if (!claim) return;
    char argument[256];
    va_list values;
    va_start(values, format);
    vsnprintf(argument, sizeof argument, format, values);
    va_end(values);
    const size_t used = strlen(claim->arguments);
    if (used + strlen(argument) + sizeof ", " <= sizeof claim->arguments)
        stpcpy(stpcpy(claim->arguments + used, argument), ", ");
}

/* With enough digits to tell any two values apart. */
void skel_claim_add_value(skel_claim *claim, const char *name, const skel_type *type,
                          const void *bytes) {
    if (!claim || type->kind == SKEL_STRUCT) return;
    const skel_kind_facts *facts = &skel_kinds[type->kind];
    const bool is_complex = facts->letter == 'c';
    const size_t size = type->size / (is_complex ? 2 : 1);
    for (const char *part = bytes; part < (const char *)bytes + type->size; part += size) {
        char text[48] = "";
        if (is_complex || type->kind == SKEL_FLOAT || type->kind == SKEL_DOUBLE) {
            const bool is_float = size == sizeof(float);
            snprintf(text, sizeof text, "%.*g", is_float ? 9 : 17,
                     skel_as_double(is_float ? SKEL_FLOAT : SKEL_DOUBLE, part));
        } else {
            FILE *stream = fmemopen(text, sizeof text, "w");
            if (!stream) skel_fail("out of memory");
            skel_print_element(stream, part, skel_layout_of(type));
            fclose(stream);
        }
        skel_claim_add(claim, "%s = %s", name, text);
    }
}

static bool have_same_arguments(const skel_claim *a, const skel_claim *b) {
    if (strcmp(a->step, SKEL_STEP_END) == 0) return strcmp(a->arguments, b->arguments) == 0;
    const size_t a_length = strlen(a->arguments), b_length = strlen(b->arguments);
    return strncmp(a->arguments, b->arguments, a_length < b_length ? a_length : b_length) == 0;
}

static void describe(FILE *out, const skel_claim *claim, bool with_step) {
    fprintf(out, "rank %d is in %s", claim->rank, claim->place);
    if (*claim->arguments)
        fprintf(out, " (%.*s)", (int)strlen(claim->arguments) - 2, claim->arguments);
    if (with_step) fprintf(out, ", at %s", claim->step);
}

void skel_check_claims(const skel_claim *first, const skel_claim *second) {
    const bool is_same_call =
        strcmp(first->call, second->call) == 0 && have_same_arguments(first, second);
    if (is_same_call && strcmp(first->step, second->step) == 0) return;
    char *text;
    size_t size;
    FILE *out = skel_open_text(&text, &size);
    describe(out, first, is_same_call);
    fputs(", but ", out);
    describe(out, second, is_same_call);
    fclose(out);
    skel_refuse("ranks disagree: %s", text);
    free(text);
    skel_fail_plainly();
}
