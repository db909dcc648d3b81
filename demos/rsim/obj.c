/* Wavefront OBJ and its material files. Assimp is no use for them: it silently loses a vertex after
   a byte-order mark or with a number like .5, and names no lines. */
#include "demos/common/failure.h"
#include "demos/rsim/mesh.h"

#include <inttypes.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BLANKS[] = " \t\v\f";

/* What the format has besides, none of which makes triangles. */
static const char *const SKIPPED[] = {
    "vt",       "vn",    "vp",    "g",      "o",          "s",        "l",      "p",     "mg",
    "cstype",   "deg",   "bmat",  "step",   "curv",       "curv2",    "surf",   "parm",  "trim",
    "hole",     "scrv",  "sp",    "end",    "con",        "lod",      "maplib", "bevel", "c_interp",
    "d_interp", "ctech", "stech", "usemap", "shadow_obj", "trace_obj"};

typedef struct {
    const char *name;
    int64_t number;
} named_material;

typedef struct {
    mesh *mesh;
    const char *path;
    vector *vertices, *corners;
    int64_t vertex_count;
    void *names;      /* a search tree of named_material */
    int64_t material; /* the current one */
} obj_reader;

/* A line, with its continuations, as its first word and the rest. */
typedef struct {
    line_reader *lines;
    char *text;
    size_t capacity;
    char *keyword, *rest;
} statement;

/* Cuts the next word off. NULL at the end, or at a comment. */
static char *next_word(statement *s) {
    char *word = s->rest + strspn(s->rest, BLANKS);
    s->rest = word + strcspn(word, " \t\v\f#");
    if (s->rest == word) return NULL;
    const bool goes_on = *s->rest && *s->rest != '#';
    *s->rest = '\0';
    s->rest += goes_on;
    return word;
}

/* Returns the new length, without blanks at the end. */
static size_t trim(char *text, size_t length) {
    while (length > 0 && strchr(BLANKS, text[length - 1])) length--;
    text[length] = '\0';
    return length;
}

static bool next_statement(statement *s) {
    size_t length = 0;
    for (char *line; (line = lines_next(s->lines)) || length > 0;) {
        const size_t more = line ? trim(line, strlen(line)) : 0;
        if (length + more >= s->capacity) {
            s->capacity = 2 * (length + more) + 1;
            if (!(s->text = realloc(s->text, s->capacity))) demo_fail("out of memory for a line");
        }
        memcpy(s->text + length, line ? line : "", more + 1);
        length += more;
        if (more > 0 && line[more - 1] == '\\' && !strchr(line, '#')) {
            s->text[length - 1] = ' ';
            continue;
        }
        s->rest = s->text;
        if ((s->keyword = next_word(s))) return true;
        length = 0;
    }
    return false;
}

static bool is(const statement *s, const char *keyword) { return !strcasecmp(s->keyword, keyword); }

/* The rest of the line. Names such as "Material #25" are common, so a comment needs "# ". */
static char *name_in(statement *s) {
    char *name = s->rest + strspn(s->rest, BLANKS), *end = name;
    while (*end && !(*end == '#' && strchr(BLANKS, end[1]))) end++;
    trim(name, (size_t)(end - name));
    return name;
}

/* Reads up to three numbers, and returns how many. A word that is none is a problem. */
static int read_numbers(statement *s, double numbers[3]) {
    int count = 0;
    for (char *word, *end; count < 3 && (word = next_word(s)); count++) {
        numbers[count] = strtod(word, &end);
        if (*end || !isfinite(numbers[count]))
            lines_refuse(s->lines, "'%.40s' is not a finite number", word);
        else if (fabs(numbers[count]) > MESH_MAX_COORDINATE)
            lines_refuse(s->lines, "%.40s is beyond %g", word, MESH_MAX_COORDINATE);
    }
    return count;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_material *)a)->name, ((const named_material *)b)->name);
}

/* A material may be used before it is defined. */
static int64_t material_named(obj_reader *r, const char *name) {
    named_material **known = tfind(&(named_material){name, 0}, &r->names, compare_names);
    if (known) return (*known)->number;
    named_material *entry = demo_allocate(1, sizeof *entry + strlen(name) + 1);
    entry->name = memcpy(entry + 1, name, strlen(name));
    entry->number = mesh_add_material(r->mesh, (mesh_material){NAN, false});
    if (!tsearch(entry, &r->names, compare_names)) demo_fail("out of memory for the materials");
    return entry->number;
}

static double read_mean_colour(statement *s) {
    double colour[3] = {0};
    const int count = read_numbers(s, colour);
    if (count != 1 && count != 3) lines_refuse(s->lines, "%s needs 1 or 3 numbers", s->keyword);
    return count == 1 ? colour[0] : (colour[0] + colour[1] + colour[2]) / 3;
}

static void read_materials(obj_reader *r, line_reader *lines) {
    statement s = {.lines = lines};
    for (int64_t number = MESH_NO_MATERIAL; next_statement(&s);) {
        if (is(&s, "newmtl")) number = material_named(r, name_in(&s));
        if (number == MESH_NO_MATERIAL) continue;
        mesh_material *material = &r->mesh->materials[number];
        if (is(&s, "Ke")) material->emits = read_mean_colour(&s) > 0;
        if (is(&s, "Kd")) material->reflectivity = read_mean_colour(&s);
        if (material->reflectivity < 0 || material->reflectivity > 1)
            lines_refuse(lines, "the mean of Kd is %g, not from 0 to 1", material->reflectivity);
    }
    free(s.text);
}

/* False if there is no such file. */
static bool read_library(obj_reader *r, statement *s, const char *name) {
    const char *slash = strrchr(r->path, '/');
    const int folder_length = slash && *name != '/' ? (int)(slash + 1 - r->path) : 0;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder_length, r->path, name);
    struct stat file;
    if (stat(path, &file) || !S_ISREG(file.st_mode)) return false;
    line_reader lines = lines_open(path);
    read_materials(r, &lines);
    if (!lines_close(&lines)) lines_refuse(s->lines, "in %.80s: %s", name, lines.problem);
    return true;
}

/* The line has one name, which may have spaces, or else several. */
static void read_libraries(obj_reader *r, statement *s) {
    char *names = s->rest = name_in(s), *missing = r->mesh->missing_library;
    for (char *slash = names; (slash = strchr(slash, '\\'));) *slash = '/';
    if (read_library(r, s, names)) return;
    char all_names[sizeof r->mesh->missing_library];
    snprintf(all_names, sizeof all_names, "%s", names);
    for (const char *name; (name = next_word(s));)
        if (!read_library(r, s, name) && !*missing) memcpy(missing, all_names, sizeof all_names);
}

static void read_vertex(obj_reader *r, statement *s) {
    r->vertices = with_room(r->vertices, r->vertex_count, sizeof(vector));
    if (read_numbers(s, r->vertices[r->vertex_count++].at) < 3)
        lines_refuse(s->lines, "a vertex needs 3 numbers");
}

static bool read_face(obj_reader *r, statement *s) {
    int64_t count = 0;
    for (char *word, *end; (word = next_word(s)); count++) {
        const int64_t index = strtoll(word, &end, 10);
        if (end == word || (*end && *end != '/'))
            return lines_refuse(s->lines, "'%.40s' is not a vertex number", word);
        if (index == 0) return lines_refuse(s->lines, "there is no vertex 0: they count from 1");
        if (index > r->vertex_count || index < -r->vertex_count)
            return lines_refuse(s->lines, "there is no vertex %.40s among the %" PRId64 " so far",
                                word, r->vertex_count);
        r->corners = with_room(r->corners, count, sizeof(vector));
        r->corners[count] = r->vertices[index > 0 ? index - 1 : r->vertex_count + index];
    }
    return mesh_add_face(r->mesh, r->corners, count, r->material) ||
           lines_refuse(s->lines, "%s", r->mesh->problem);
}

static bool is_skipped(const statement *s) {
    for (size_t k = 0; k < sizeof SKIPPED / sizeof *SKIPPED; k++)
        if (is(s, SKIPPED[k])) return true;
    return false;
}

bool mesh_read_obj(mesh *m, line_reader *lines, const char *path) {
    obj_reader r = {m, path, .material = MESH_NO_MATERIAL};
    statement s = {.lines = lines};
    while (next_statement(&s)) {
        if (is(&s, "v"))
            read_vertex(&r, &s);
        else if (is(&s, "f"))
            read_face(&r, &s);
        else if (is(&s, "usemtl"))
            r.material = material_named(&r, name_in(&s));
        else if (is(&s, "mtllib"))
            read_libraries(&r, &s);
        else if (!is_skipped(&s))
            lines_refuse(lines, "'%.40s' is no OBJ statement", s.keyword);
    }
    free(s.text);
    free(r.vertices);
    free(r.corners);
    tdestroy(r.names, free);
    return lines_close(lines) || mesh_refuse(m, "%s", lines->problem);
}
