#include "cuda/translate.h"

#include "cuda/kernels/math_names.h"
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *start, *end;
} token;

static bool is_word_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

/* A word, a number, a quoted literal or one other character. It is empty at the end of the text. */
static token token_at(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    const char *end = text + (*text != '\0');
    if (*text == '"' || *text == '\'') {
        while (*end && *end != *text) end += *end == '\\' && end[1] ? 2 : 1;
        end += *end != '\0';
    } else if (is_word_character(*text)) {
        const bool is_number = isdigit((unsigned char)*text);
        while (is_word_character(*end) || (is_number && *end == '.')) end++;
    }
    return (token){text, end};
}

static int length(token t) { return (int)(t.end - t.start); }

static bool is(token t, const char *text) {
    return strlen(text) == (size_t)length(t) && memcmp(t.start, text, (size_t)length(t)) == 0;
}

static bool is_one_of(token t, const char *list) {
    for (token word = token_at(list); *word.start; word = token_at(word.end))
        if (length(word) == length(t) && memcmp(word.start, t.start, (size_t)length(t)) == 0)
            return true;
    return false;
}

#define AS_TEXT(name) " " #name
static const char OVERLOADED[] =
    SKEL_MATH_OF_ONE(AS_TEXT) SKEL_MATH_OF_TWO(AS_TEXT) SKEL_MATH_OF_OTHERS(AS_TEXT);

/* Ordinary names in C, but not in CUDA C++. */
static const char RESERVED[] =
    "and and_eq bitand bitor catch char8_t class co_await co_return co_yield compl concept "
    "const_cast "
    "consteval constexpr constinit decltype delete dynamic_cast explicit export friend mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "reinterpret_cast requires static_cast template this throw try typeid typename using virtual "
    "xor xor_eq";

static const char *const RESPELT[][2] = {{"_Bool", "bool"},
                                         {"_Alignas", "alignas"},
                                         {"_Alignof", "alignof"},
                                         {"_Static_assert", "static_assert"},
                                         {"_Noreturn", ""},
                                         {"restrict", "__restrict__"},
                                         {"register", ""},
                                         {"__extension__", ""},
                                         {"__auto_type", "auto"},
                                         {"typeof", "skel_typeof"},
                                         {"__typeof__", "skel_typeof"}};

/* The bracket that closes `opening`, which is ( or {. */
static token closing(token opening) {
    const char open = *opening.start, close = open == '(' ? ')' : '}';
    token t = opening;
    for (int depth = 0; *t.start && (depth += (*t.start == open) - (*t.start == close)) > 0;)
        t = token_at(t.end);
    return t;
}

bool skel_defines_variable(const char *text) {
    bool is_constant = false, has_name = false, has_parameters = false, is_initialised = false;
    token previous = {"", ""};
    for (token t = token_at(text); *t.start; previous = t, t = token_at(t.end)) {
        const bool ends_function = is(t, "{") && has_parameters && !is_initialised;
        if (is(t, ";") && has_name && !is_constant && !has_parameters) return true;
        if (is(t, ";") || ends_function)
            is_constant = has_name = has_parameters = is_initialised = false;
        else if (is(t, "("))
            has_parameters |=
                !is_initialised && !is_one_of(previous, "__attribute__ _Alignas __typeof__ typeof");
        else if (is(t, "="))
            is_initialised = true;
        else if (is_one_of(t, "const typedef"))
            is_constant = true;
        else if (is_word_character(*t.start))
            has_name |= !is_one_of(t, "struct union enum __attribute__") &&
                        !is_one_of(previous, "struct union enum");
        if (is(t, "(") || is(t, "{")) t = closing(t);
    }
    return false;
}

/* `(...) {` begins a compound literal unless it ends a declarator or the head of a statement. */
static bool opens_literal(token previous, token t) {
    if (!is(t, "(") || !is(token_at(closing(t).end), "{")) return false;
    return !is_word_character(*previous.start) || is_one_of(previous, "return else sizeof");
}

/* Returns the end of the tokens if the text starts with them, and otherwise NULL. */
static const char *after(const char *text, const char *tokens) {
    for (token wanted = token_at(tokens); *wanted.start; wanted = token_at(wanted.end)) {
        const token t = token_at(text);
        if (length(t) != length(wanted) || memcmp(t.start, wanted.start, (size_t)length(t)) != 0)
            return NULL;
        text = t.end;
    }
    return text;
}

/* Whether `t` opens SKEL_ORIGIN's `((__typeof__(u))skel_origin(...))`, of which a GPU needs only
   the name. */
static bool opens_origin(token t, token *name) {
    const char *rest = after(t.start, "( ( __typeof__ (");
    if (!rest) return false;
    *name = token_at(rest);
    return after(name->end, ") ) skel_origin") != NULL;
}

static void write_word(FILE *out, token previous, token t) {
    static const char builtin[] = "__builtin_";
    for (size_t k = 0; k < sizeof RESPELT / sizeof *RESPELT; k++)
        if (is(t, RESPELT[k][0])) {
            fputs(RESPELT[k][1], out);
            return;
        }
    const bool is_call = is(token_at(t.end), "(") && !is(previous, ".");
    if (strncmp(t.start, builtin, sizeof builtin - 1) == 0 && !is(t, "__builtin_offsetof")) {
        fputs("skel_builtin::", out);
        t.start += sizeof builtin - 1;
    } else if (is_call && is_one_of(t, OVERLOADED)) {
        fputs("skel_c::", out);
    }
    fprintf(out, "%.*s%s", length(t), t.start, is_one_of(t, RESERVED) ? "_in_c" : "");
}

void skel_write_origin(FILE *out, skel_origin origin) {
    fprintf(out, "\n#line %d \"", origin.line);
    for (const char *c = origin.file; *c; c++)
        fprintf(out, *c == '"' || *c == '\\' ? "\\%c" : "%c",
                iscntrl((unsigned char)*c) ? '?' : *c);
    fputs("\"\n", out);
}

static void translate_range(FILE *out, const char *text, const char *end,
                            const skel_origin *origin) {
    token previous = {"", ""};
    int open_parentheses = 0;
    for (token t = token_at(text); t.start < end; previous = t, text = t.end, t = token_at(text)) {
        const char *rest;
        token name;
        if (t.start > text) fputc(' ', out);
        if ((rest = after(text, "( ( void * ) 0 )"))) {
            fputs("nullptr", out);
            t.end = rest;
        } else if (opens_origin(t, &name)) {
            write_word(out, previous, name);
            t = closing(t);
        } else if (is(t, "_Pragma")) {
            const token pragma = token_at(token_at(t.end).end);
            if (strncmp(pragma.start, "\"GCC unroll 1\"", 14) == 0 ||
                strncmp(pragma.start, "\"clang loop unroll(disable)", 27) == 0)
                fputs("_Pragma(\"unroll 1\")", out);
            else if (strncmp(pragma.start, "\"GCC unroll", 11) == 0)
                fputs("_Pragma(\"unroll\")", out);
            t = closing(token_at(t.end));
        } else if (opens_literal(previous, t)) {
            const token last = closing(t);
            fputs(" skel_literal<", out);
            translate_range(out, t.end, last.start, NULL);
            fputc('>', out);
            t = last;
        } else if (is_word_character(*t.start) && !isdigit((unsigned char)*t.start)) {
            write_word(out, previous, t);
        } else {
            fprintf(out, "%.*s", length(t), t.start);
            open_parentheses += is(t, "(") - is(t, ")");
            if (origin && is(t, ";") && open_parentheses == 0) skel_write_origin(out, *origin);
        }
    }
}

void skel_translate(FILE *out, const char *text, const skel_origin *origin) {
    translate_range(out, text, text + strlen(text), origin);
}
