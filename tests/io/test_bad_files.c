#include "io/samples.h"

static void *allocate_little(__attribute__((unused)) void *user, size_t size)
{
    return size < 1 << 16 ? malloc(size) : NULL;
}

static void release(__attribute__((unused)) void *user, void *block,
                    __attribute__((unused)) size_t size)
{
    free(block);
}

/* No refusal may need much memory, whatever the file claims. */
static void expect_refusal(const char *name, const void *bytes, size_t size, const char *message)
{
    const carom_allocator frugal = {allocate_little, release, NULL};
    carom_mesh_file *file = NULL;
    assert_ok(carom_set_allocator(&frugal));
    const carom_status status = try_bytes(name, bytes, size, &file);
    assert_ok(carom_set_allocator(NULL));
    assert_fails(status, CAROM_BAD_FILE, message);
    assert_fails(status, CAROM_BAD_FILE, name);
    assert_null(file);
}

static void refuse(const char *name, const char *text, const char *message)
{
    expect_refusal(name, text, strlen(text), message);
}

TEST(what_is_not_a_mesh_is_named)
{
    refuse("a.stl", "", "a.stl: the file is empty");
    refuse("a.step", OBJ_TRIANGLE, "must end in .obj, .stl, .ply, .off or .msh");
    refuse("obj", OBJ_TRIANGLE, "unknown format");
    refuse("a.stl", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull");
    refuse("a.obj", "\n<!DOCTYPE html>", "web page");
    refuse("a.ply", "\x1f\x8b\x08", "gzip");
    refuse("a.obj", OBJ_CORNERS "l 1 2\n", "no triangle");
    refuse("a.stl", OBJ_TRIANGLE, "line 1: expected \"solid\", but found \"v\"");
    refuse("a.ply", OBJ_TRIANGLE, "line 1: expected \"ply\"");
    refuse("a.obj", "\xff\xfev", "UTF-16");
    expect_refusal("a.obj", OBJ_TRIANGLE "\0\0\0", sizeof OBJ_TRIANGLE + 2, "line 5: found a zero");
}

TEST(bad_numbers_are_refused)
{
    refuse("a.obj", "\r\n\rv 0 0 nan",
           "a.obj: line 3: expected a finite number, but found \"nan\"");
    refuse("a.obj", "v 0 1e999 0", "line 1: a vertex's y is not a finite number");
    refuse("a.obj", "v -2e50 0 0\n", "line 1: a vertex's x is past the limit");
    refuse("a.obj", "v 0 0 1.#INF", "expected a finite number");
    refuse("a.obj", "v 0 0 1.5mm", "found \"1.5mm\"");
    refuse("a.obj", "v 0 0 \x1b[2J", "found \"?[2J\"");
}

TEST(doubtful_commas_are_refused)
{
    refuse("a.obj", "v 1,2,3", "found \"1,2,3\"");
    refuse("a.obj", "v 1, 2, 3", "found \"1,\"");
    refuse("a.obj", "v 1.234,5 0 0", "found \"1.234,5\"");
    refuse("a.obj", OBJ_TRIANGLE "v 1,234 0 0", "line 5: a comma could mark either");
    refuse("a.obj", OBJ_TRIANGLE "v 1,5 0.5 0", "line 5: a number has a comma, but others");
}

TEST(bad_obj_is_refused)
{
    refuse("a.obj", OBJ_CORNERS "f 1 2 9\nf 1 2 3", "line 4: vertex index 9 is out of range");
    refuse("a.obj", OBJ_CORNERS "f 1 2 4294967297", "vertex index 4294967297 is out of range");
    refuse("a.obj", OBJ_CORNERS "f 1 2 18446744073709551617", "expected a vertex index");
    refuse("a.obj", OBJ_CORNERS "f 0 1 2", "counts from 1");
    refuse("a.obj", OBJ_CORNERS "f -1 -2 -4", "vertex index -4 is out of range");
    refuse("a.obj", OBJ_TRIANGLE "f 1 2", "line 5: expected at least three corners");
    refuse("a.obj", OBJ_TRIANGLE "v 1 2\n3", "line 5: expected three coordinates");
    refuse("a.obj", OBJ_TRIANGLE "v 1 2 3 f 1 2 4", "line 5: expected a number or the end");
    refuse("a.obj", OBJ_TRIANGLE "f 1 2 3\n4 5", "line 6: expected an OBJ statement");
    refuse("a.obj", OBJ_TRIANGLE "f1 2 3", "found \"f1\"");
    refuse("a.obj", OBJ_TRIANGLE "cstype bezier\nsurf 0 1 0 1 1 2 3", "line 6: free-form");
    refuse("a.obj", OBJ_TRIANGLE "call more.obj", "line 5: \"call\"");
}

TEST(bad_stl_is_refused)
{
    refuse("a.stl", "solid\n" STL_FACET,
           "line 9: expected \"facet\" or \"endsolid\", but the file");
    refuse("a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nendloop",
           "line 5: expected \"vertex\"");

    sample file = binary_stl("solid", UINT32_MAX, 1);
    expect_refusal("a.stl", file.bytes, file.size, "byte 80: 4294967295 triangles cannot fit");
    expect_refusal("a.stl", file.bytes, 83, "byte 83: the file ends inside the header");
    file = binary_stl("", 0, 1);
    expect_refusal("a.stl", file.bytes, file.size, "byte 84: 50 bytes follow");
    file = binary_stl("", 1, NAN);
    expect_refusal("a.stl", file.bytes, file.size, "x is not a finite number");
}

#define BINARY_PLY "ply\nformat binary_little_endian 1.0\n"

TEST(bad_ply_is_refused)
{
    refuse("a.ply", BINARY_PLY "element vertex 2000000000\n" PLY_XYZ "end_header\n",
           "2000000000 vertices cannot fit");
    refuse("a.ply", BINARY_PLY "element vertex -1\n", "line 3: expected the number of elements");
    refuse("a.ply", BINARY_PLY PLY_XYZ, "line 3: a property precedes");
    refuse("a.ply", BINARY_PLY "element vertex 1\nproperty half x\n", "line 4: expected a type");
    refuse("a.ply", BINARY_PLY "element vertex 1\n" PLY_XYZ PLY_XYZ,
           "line 7: a property is repeated");
    refuse("a.ply", BINARY_PLY "element vertex 1\nend_header\n", "line 3: the vertices lack");
    refuse("a.ply", BINARY_PLY "element face 1\nend_header\n", "line 3: the faces have no list");
    refuse("a.ply", BINARY_PLY "element vertex 1\n" PLY_XYZ PLY_ELEMENTS, "element is repeated");
    refuse("a.ply", BINARY_PLY "element face 1\n" PLY_LIST "end_header\n\x01\xfe\xff\xff\xff",
           "vertex index -2 is negative");
    refuse("a.ply", "ply\n" PLY_ELEMENTS, "no format line");
    refuse("a.ply", PLY_HEADER PLAIN_CORNERS "3 0 1 3\n",
           "line 13: vertex index 3 is out of range");
    refuse("a.ply", PLY_HEADER PLAIN_CORNERS "3 0 1 1.5\n", "found \"1.5\"");
    refuse("a.ply", PLY_HEADER PLAIN_CORNERS "-3 0 1 2\n", "negative length");
    refuse("a.ply", PLY_HEADER PLAIN_CORNERS "3 0 1 2 1\n",
           "line 13: expected the end of a record");
    refuse("a.ply", PLY_HEADER PLAIN_CORNERS "3 0 1 2\n3 0 1 2\n", "line 14: data follows");
}

TEST(bad_off_is_refused)
{
    refuse("a.off", "OFF\n2000000000 2000000000 0\n0 0 0\n", "line 2: 2000000000 vertices cannot");
    refuse("a.off", "OFF\n3 2000000000 0\n" PLAIN_CORNERS, "line 2: 2000000000 faces cannot");
    refuse("a.off", "OFF\n3 1 0\n" PLAIN_CORNERS "2000000000 0 1 2", "but the file ends");
    refuse("a.off", "OFF\n3 1 0\n" PLAIN_CORNERS "3 0 1 2\n3 0 2 1\n", "line 7: data follows");
    refuse("a.off", "OFF BINARY\n", "3 counts cannot fit");
    refuse("a.off", "4OFF\n3 1 0\n", "three dimensions");
    refuse("a.off", "nOFF\n2\n3 1 0\n", "a dimension of 3");
}

TEST(unreadable_paths_are_named)
{
    carom_mesh_file *file = NULL;
    assert_fails(carom_mesh_file_read(NULL, "absent.obj", &file), CAROM_IO_ERROR, "absent.obj: ");
    assert_fails(carom_mesh_file_read(NULL, ".", &file), CAROM_IO_ERROR, ".: it is a directory");
    assert_fails(carom_mesh_file_read(NULL, NULL, &file), CAROM_INVALID_INPUT, "path is NULL");
    assert_null(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_a_mesh_is_named), cmocka_unit_test(bad_numbers_are_refused),
        cmocka_unit_test(doubtful_commas_are_refused), cmocka_unit_test(bad_obj_is_refused),
        cmocka_unit_test(bad_stl_is_refused),          cmocka_unit_test(bad_ply_is_refused),
        cmocka_unit_test(bad_off_is_refused),          cmocka_unit_test(unreadable_paths_are_named),
    };
    return RUN_TESTS(tests);
}
