/* The meshes that the rsim demo reads, and what it refuses. */
#include "tests/demos/rsim_model.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define RUN "--source 0 --steps 8 --step-length 0.5"
#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

/* A square, and two triangles that face it. */
static const char CLEAN[] =
    "mtllib a.mtl\n" SQUARE "v .5 0 1\nv 0 2 1\nv 3 0 1\nv 4 4 2\n"
    "usemtl one\nf 1 2 3\nf 1 3 4\nusemtl two\nf 5 6 7\nusemtl one\nf 6 8 7\n";

static const char UNTIDY[] =
    "\xef\xbb\xbfv 0 0 0 1\r\n\tv\t+1  0. 0 # east\r\n\r\n  v 1 1 0 .2 .3 .4\r\nV 0 .1E01 0#\r\n"
    "vt 0 0\r\nvn 0 0 1\r\ng\r\no thing\r\ns off\r\nl 1 2\r\np 1\r\n# ends in \\\r\n"
    "usemtl Material #1  # a comment\r\nf -4 -3/1 \\\r\n -2//1 4/1/1  \r\n"
    "v .5 0 1\r\nv 0 2 1\r\nv 3 0 1\r\nv 4 4 2\r\nf 1 2 2\r\nusemtl Material #2\r\nf 5 6 7\r\n"
    "mtllib .\\my colours.mtl\r\nmtllib absent.mtl b.mtl\r\nusemtl Material #1\r\nf 6 8 7";

START_TEST(untidy_obj_gives_the_same_result) {
    write_text("clean.obj", CLEAN);
    write_text("a.mtl", "newmtl one\nKd 0.25 0.5 0\nnewmtl two\nKd 1 1 1\nKe 1 1 1\n");
    ck_assert_int_eq(run(1, "mkdir in && gzip -k clean.obj").status, 0);
    write_text("in/untidy.OBJ", UNTIDY);
    write_text("in/my colours.mtl", "\xef\xbb\xbfnewmtl Material #1\r\n  Ns 3\r\n  Kd .25 # grey");
    write_text("in/b.mtl", "newmtl Material #2\nKe 0 2 0\nKd 1 1 1\n");
    const outcome clean = run_json(1, "rsim clean.obj.gz --steps 20 --step-length 0.5");
    const outcome untidy = run_json(1, "rsim in/untidy.OBJ --steps 20 --step-length 0.5");
    expect_same_checksum(&clean, &untidy);
    ck_assert(number(&clean, "source") == 2 && number(&clean, "lit") == 4 && !*clean.err);
    ck_assert(strstr(untidy.err, "absent.mtl") && strstr(untidy.err, "no area: 1"));
}
END_TEST

START_TEST(other_formats_keep_their_order) {
    write_text("s.obj", CLEAN);
    const rsim_tables expected = run_rsim(1, "s.obj " RUN);
    write_text("s.ply", "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\n"
                        "property float y\nproperty float z\nelement face 3\n"
                        "property list uchar int vertex_indices\nend_header\n"
                        "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0.5 0 1\n0 2 1\n3 0 1\n4 4 2\n"
                        "4 0 1 2 3\n3 4 5 6\n3 5 7 6\n");
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet"  \
    "\n"
    write_text("s.stl", "solid s\n" FACET("0 0 0", "1 0 0", "1 1 0")
                            FACET("0 0 0", "1 1 0", "0 1 0") FACET("0.5 0 1", "0 2 1", "3 0 1")
                                FACET("0 2 1", "4 4 2", "3 0 1") "endsolid s\n");
    for (int k = 0; k < 2; k++) {
        const rsim_tables got = run_rsim(1, "%s " RUN, k ? "s.stl" : "s.ply");
        ck_assert(got.count == 4 && relative_error(got.total, expected.total, 4) == 0);
    }
}
END_TEST

/* One triangle, and a glowing one of twice its size that a mirror has turned to face it. */
START_TEST(gltf_has_placings_and_materials) {
    write_text(
        "s.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],\"nodes\":["
        "{\"mesh\":0},{\"mesh\":1,\"translation\":[0,0,1],\"scale\":[2,2,-1]}],\"meshes\":["
        "{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]},"
        "{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],\"materials\":["
        "{\"emissiveFactor\":[1,1,1],\"pbrMetallicRoughness\":{\"baseColorFactor\":[0,0,0.75,1]}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"byteLength\":36,"
        "\"uri\":"
        "\"data:application/"
        "octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}");
    const rsim_tables got = run_rsim(1, "s.gltf --steps 5 --pulse 1 --step-length 0.75");
    ck_assert(got.area[0] == 0.5 && got.area[1] == 2 && got.first_lit[0] == 2);
    ck_assert_double_eq_tol(got.total[0], 0.5 * got.row_sum[0], 1e-5);
    ck_assert_double_eq_tol(got.total[1], 1 + 0.25 * got.row_sum[1] * got.total[0], 1e-5);
}
END_TEST

/* A comb of 20 teeth, and a frame whose outline goes in and round its hole. Any triangle that lay
   outside them, or on another, would add to the area. */
START_TEST(concave_faces_keep_their_area) {
    FILE *file = fopen("s.obj", "w");
    ck_assert_ptr_nonnull(file);
    for (int x = 40; x > 0; x -= 2)
        fprintf(file, "v %d 3 0\nv %d 3 0\nv %d 1 0\nv %d 1 0\n", x, x - 1, x - 1, x - 2);
    fputs("v 0 0 0\nv 20 0 0\nv 40 0 0\nf", file);
    for (int k = 1; k <= 83; k++) fprintf(file, " %d", k);
    fputs("\nv 0 0 1\nv 0 3 1\nv 3 3 1\nv 3 0 1\nv 1 1 1\nv 2 1 1\nv 2 2 1\nv 1 2 1\n"
          "f -8 -7 -6 -5 -8 -4 -3 -2 -1 -4\n",
          file);
    fclose(file);
    const rsim_tables got = run_rsim(1, "s.obj " RUN);
    ck_assert_double_eq_tol(sum_of(got.area, got.count), 40 + 20 * 2 + 8, 1e-4);
}
END_TEST

START_TEST(a_solid_can_be_flipped_and_subdivided) {
    static triangle_list list;
    add_cube(&list, (double[]){0, 0, 0}, -1, 1);
    write_obj("s.obj", &list, 1);
    const outcome dark = run_json(1, "rsim s.obj " RUN);
    ck_assert(number(&dark, "lit") == 1 && strstr(dark.err, "try --flip"));
    const rsim_tables got = run_rsim(1, "s.obj " RUN " --flip --scale 2 --subdivide 1.5");
    ck_assert_int_eq(got.count, 48);
    for (int k = 0; k < got.count; k++) ck_assert(got.area[k] == 0.5 && got.first_lit[k] >= 0);
}
END_TEST

static const struct {
    const char *obj, *arguments, *cause;
} REFUSALS[] = {
    {SQUARE "f 1 2 0\n", "", "line 5: there is no vertex 0"},
    {SQUARE "f 1 2 5\n", "", "line 5: there is no vertex 5 among the 4"},
    {SQUARE "f 1 2 -5\n", "", "line 5: there is no vertex -5"},
    {SQUARE "f 1 2\n", "", "line 5: a face needs 3 corners or more, not 2"},
    {SQUARE "f 1 2 3x\n", "", "line 5: '3x' is not a vertex number"},
    {SQUARE "f 1 3 2 4\n", "", "line 5: the face's outline crosses itself"},
    {SQUARE "v 3 -2 0\nf 1 3 5 4\n", "", "line 6: the face's outline crosses itself"},
    {SQUARE "f 1 1 2\n", "", "it has no faces with an area"},
    {SQUARE, "", "it has no faces"},
    {"v 0 nan 0\n", "", "line 1: 'nan' is not a finite number"},
    {"v 0 1,5 0\n", "", "line 1: '1,5' is not a finite number"},
    {"v 0 1\n", "", "line 1: a vertex needs 3 numbers"},
    {"v1 0 0\n", "", "line 1: 'v1' is no OBJ statement"},
    {"\xff\xfe"
     "v",
     "", "UTF-16"},
    {"mtllib bad.mtl\n", "", "in bad.mtl: line 2: the mean of Kd is 255"},
    {CLEAN, "", "name a triangle with --source"},
    {CLEAN, "--source 4", "--source needs a number from 0 to 3, not 4"},
    {CLEAN, "--synthetic 100", "not both"},
    {CLEAN, "--rays 0", "--rays needs a number from 1"},
    {CLEAN, "--source 0 --step-length 0", "--step-length needs a number from"},
    {CLEAN, "--subdivide 0", "--subdivide 0 is too fine"},
    {CLEAN, "--output absent/run", "cannot write absent/run.triangles.txt"},
    {CLEAN, "--source 0 --picture d.png --eye 1,2", "--eye needs three numbers"},
    {CLEAN, "--source 0 --picture d.png --up 0,0,0", "in another direction than --up"},
};

START_TEST(refuses) {
    write_text("s.obj", REFUSALS[_i].obj);
    write_text("bad.mtl", "newmtl m\nKd 255 255 255\n");
    char command[200];
    snprintf(command, sizeof command, "rsim s.obj %s", REFUSALS[_i].arguments);
    expect_refusal(_i == 0 ? most_ranks() : 1, command, REFUSALS[_i].cause);
}
END_TEST

START_TEST(says_how_many_ranks_would_do) {
    expect_refusal(1, "rsim --synthetic 100000 --steps 10000000", "of which K takes 20: ");
}
END_TEST

START_TEST(refuses_other_files) {
    write_text("head.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nprop");
    write_text("body.ply",
               "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nend_header\n1\n");
    expect_refusal(1, "rsim head.ply", "it has no line 'end_header'");
    expect_refusal(1, "rsim body.ply", "it is cut short, by 2 of its lines");
    expect_refusal(1, "rsim absent.stl", "cannot read absent.stl");
    expect_refusal(1, "rsim s.dxf", "the name must end in .obj");
}
END_TEST

SUITE(rsim_files) {
    Suite *suite = suite_create("rsim files");
    TCase *tests = add_scratch_case(suite, "rsim files");
    tcase_add_test(tests, untidy_obj_gives_the_same_result);
    tcase_add_test(tests, other_formats_keep_their_order);
    tcase_add_test(tests, gltf_has_placings_and_materials);
    tcase_add_test(tests, concave_faces_keep_their_area);
    tcase_add_test(tests, a_solid_can_be_flipped_and_subdivided);
    tcase_add_loop_test(tests, refuses, 0, COUNT(REFUSALS));
    tcase_add_test(tests, says_how_many_ranks_would_do);
    tcase_add_test(tests, refuses_other_files);
    return suite;
}
