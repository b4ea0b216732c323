#include "io/samples.h"

#include <ctype.h>

/* Each holds the same triangle. */
static const struct {
    const char *name, *text;
} spellings[] = {
    {"plain.obj", OBJ_TRIANGLE},
    {"UPPER.OBJ", OBJ_CORNERS "f 1 2 3"},
    {"relative.obj", OBJ_CORNERS "f -3/1/1 -2//1 -1/1 # a face\nv 9 9 9\n"},
    {"forward.obj", "f 1 2 3\n" OBJ_CORNERS},
    {"extras.obj", "3 1\nv 0 0 0 1\nv 1 0 0 .1 .2 .3\n\tv 0 1 0\nvn 0 0 1\nl 1 2\np 1\nf 1 2 3\n"},
    {"continued.obj", OBJ_CORNERS "l 1 \\\n2\nf 1 \\ \n2\\\n3\n"},
    {"folders.obj", "# C:\\models\\\nmtllib C:\\models\\\n" OBJ_TRIANGLE},
    {"dos.obj", OBJ_TRIANGLE "\x1a"},
    {"spaced.obj", "\n \t\nv\t0  0 0 \nv 1 0 0\t\r\n\nv 0 1 0\n  \nf 1\t2 3 \n\n"},
    {"spaced.stl", "\n solid\ta \n\t\n" STL_FACET " \r\nendsolid a \n\n"},
    {"spaced.ply", PLY_HEADER "0\t0  0 \n \n1 0 0\r\n 0 1 0\n\n3 0\t1 2 \n\n"},
    {"spaced.off", "\nOFF \n \n3\t1 0\r\n" PLAIN_CORNERS "\t\n3 0\t1 2 \n\n"},
    {"plain.stl", "solid a\n" STL_FACET "endsolid a\n"},
    {"oneline.stl", "solid a facet normal nan -1.#IND 0 outer loop vertex 0 0 0 vertex 1 0 0 "
                    "vertex 0 1 0 end loop end facet end solid"},
    {"plain.ply", PLY_HEADER PLAIN_CORNERS "3 0 1 2\n"},
    {"reals.ply", PLY_HEADER PLAIN_CORNERS "3.0 0.0 1.0 2.0"},
    {"shuffled.ply", "ply\nformat ascii 1.0\ncomment end_header\nelement none 99999999999\n"
                     "element face 2\nproperty list uchar float uv\n" PLY_LIST
                     "element vertex 3\nproperty int z\nproperty double y\nproperty float nx\n"
                     "property short x\nend_header\n1 .5 3 0 1 2\n0 2 0 1\n"
                     "0 0 nan 0\n0 0 nan 1\n0 1 nan 0\n"},
    {"plain.off", "OFF\n3 1 0\n" PLAIN_CORNERS "3 0 1 2\n"},
    {"bare.off", "3 1\n" PLAIN_CORNERS "3 0 1 2"},
    {"joined.off", "# a\nOFF3 2 3\n" PLAIN_CORNERS "2 0 1\n3 0 1 2 255 0 0\n0 1\n1 2\n2 0\n"},
    {"normals.off", "CNOFF\n3 1 0\n0 0 0 0 0 1 1 1 1 1\n1 0 0 0 0 1 1 1 1 1\n"
                    "0 1 0 0 0 1 1 1 1 1\n3 0 1 2\n"},
};

typedef enum encoding { ASCII, MARKED_UTF8, UTF16_LITTLE, UTF16_BIG, ENCODING_COUNT } encoding;

static sample respell(const char *text, const char *line_break, bool capitals, encoding as)
{
    sample file = {0};
    if (as == MARKED_UTF8) put_text(&file, "\xef\xbb\xbf");
    if (as >= UTF16_LITTLE) put_bits(&file, 0xfeff, 2, as == UTF16_BIG);
    for (; *text; text++) {
        const char letter[] = {(char)(capitals ? toupper(*text) : *text), '\0'};
        for (const char *c = *text == '\n' ? line_break : letter; *c; c++)
            put_bits(&file, (uint64_t)*c, as >= UTF16_LITTLE ? 2 : 1, as == UTF16_BIG);
    }
    return file;
}

TEST(text_reads_alike_in_any_encoding_case_and_line_ending)
{
    static const char *const line_breaks[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t style = 0; style < 2 * COUNT_OF(line_breaks); style++)
            for (encoding as = ASCII; as < ENCODING_COUNT; as++) {
                const sample file =
                    respell(spellings[i].text, line_breaks[style / 2], style % 2, as);
                expect_unit_triangle(parse_bytes(spellings[i].name, file.bytes, file.size));
            }
}

TEST(a_cut_file_is_refused_or_has_its_whole_triangle)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t size = 0; size < strlen(spellings[i].text); size++) {
            carom_mesh_file *file = NULL;
            const carom_status status =
                try_bytes(spellings[i].name, spellings[i].text, size, &file);
            if (status == CAROM_OK)
                expect_unit_triangle(file);
            else
                assert_fails(status, CAROM_BAD_FILE, spellings[i].name);
        }
}

TEST(a_binary_stl_may_have_any_header_and_some_padding)
{
    static const char *const headers[] = {"", "solid part\n", "\xff\xfe", "\xef\xbb\xbf", "<html"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const sample file = binary_stl(headers[i], 1, 1);
        expect_unit_triangle(parse_bytes("a.stl", file.bytes, file.size));
    }
    const sample padded = binary_stl("solid part\n", 1, 1);
    expect_unit_triangle(parse_bytes("a.stl", padded.bytes, padded.size + 500));
}

static sample binary_ply(bool big_endian, const char *line_break)
{
    sample file = respell(big_endian ? "ply\nformat binary_big_endian 1.0\n"
                                     : "ply\nformat binary_little_endian 1.0\n",
                          line_break, false, ASCII);
    put_text(&file, "element vertex 3\nproperty uint8 tag\nproperty int16 x\nproperty float32 y\n"
                    "property float64 z\nelement face 1\nproperty list ushort uint vertex_index\n"
                    "property list char int tags\nend_header");
    put_text(&file, line_break);
    for (int i = 0; i < 3; i++) {
        put_bits(&file, '\n', 1, big_endian);
        put_bits(&file, i == 1, 2, big_endian);
        put_float(&file, i == 2 ? 1 : 0, big_endian);
        put_bits(&file, 0, 8, big_endian);
    }
    put_bits(&file, 3, 2, big_endian);
    for (uint64_t i = 0; i < 3; i++) put_bits(&file, i, 4, big_endian);
    put_bits(&file, 1, 1, big_endian);
    put_bits(&file, 7, 4, big_endian);
    return file;
}

TEST(a_binary_ply_reads_in_both_byte_orders_but_not_when_cut)
{
    const sample files[] = {binary_ply(false, "\n"), binary_ply(true, "\r\n"),
                            binary_ply(true, "\r")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect_unit_triangle(parse_bytes("a.ply", files[i].bytes, files[i].size));
        carom_mesh_file *file = NULL;
        for (size_t size = 0; size < files[i].size; size++)
            assert_fails(try_bytes("a.ply", files[i].bytes, size, &file), CAROM_BAD_FILE, "a.ply");
    }
}

TEST(strips_keep_their_facing_across_restarts_and_stitches)
{
    carom_mesh_file *file =
        parse_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 4\n" PLY_XYZ
                            "element tristrips 1\n" PLY_LIST "end_header\n" PLAIN_CORNERS
                            "1 1 0\n14 0 1 2 -1 0 1 2 3 3 0 0 1 2 -1\n");
    static const uint32_t triangles[] = {0, 1, 2, 0, 1, 2, 2, 1, 3, 0, 1, 2};
    assert_int_equal(file->triangle_count, 4);
    assert_memory_equal(file->triangles, triangles, sizeof triangles);
    carom_mesh_file_destroy(file);
}

/* `names` has a bar after each part's name, and `parts` a digit for each triangle. */
static void expect_parts(carom_mesh_file *file, const char *names, const char *parts)
{
    sample joined = {0};
    for (size_t i = 0; i < file->part_count; i++) {
        put_text(&joined, file->part_names[i]);
        put_text(&joined, "|");
    }
    assert_string_equal(joined.bytes, names);
    assert_int_equal(file->triangle_count, strlen(parts));
    for (size_t i = 0; parts[i]; i++) assert_int_equal(file->triangle_parts[i], parts[i] - '0');
    carom_mesh_file_destroy(file);
}

#define FACE "f 1 2 3\n"

TEST(parts_are_objects_or_else_groups)
{
    expect_parts(parse_text("a.obj", OBJ_TRIANGLE), "|", "0");
    expect_parts(parse_text("a.obj", OBJ_TRIANGLE "o none\no Bolt #1 \r\ng x\n" FACE "o nut\n" FACE
                                                  "g y\n" FACE "o Bolt #1\n" FACE "o last\n"),
                 "|Bolt #1|nut|", "01221");
    expect_parts(parse_text("a.obj", OBJ_CORNERS "g a b\n" FACE "g c\n" FACE "g a b\n" FACE "o x"),
                 "a b|c|", "010");
}

TEST(each_solid_is_a_part)
{
    expect_parts(parse_text("a.stl", "solid a b\n" STL_FACET "endsolid\nsolid empty\nendsolid\n"
                                     "solid a b\n" STL_FACET STL_FACET "endsolid a b"
                                     "solid joined\n" STL_FACET "endsolid"),
                 "a b|a b||", "0112");
}

TEST(utf16_names_become_utf8)
{
    static const uint16_t name[] = {0xe9, 0x6708, 0xd83d, 0xde00, 0xd800, '\n'};
    sample file = respell("o ", "\n", false, UTF16_LITTLE);
    for (size_t i = 0; i < COUNT_OF(name); i++) put_bits(&file, name[i], 2, false);
    for (const char *c = OBJ_TRIANGLE; *c; c++) put_bits(&file, (uint64_t)*c, 2, false);
    expect_parts(parse_bytes("a.obj", file.bytes, file.size), "\u00e9\u6708\U0001f600\ufffd|", "0");
}

TEST(a_mark_between_joined_files_hides_no_vertex)
{
    expect_unit_triangle(parse_text("a.obj", "# first\n\xef\xbb\xbf" OBJ_TRIANGLE));
}

static bool stop_midway(void *latest, double fraction)
{
    *(double *)latest = fraction;
    return fraction < 0.3;
}

TEST(progress_can_cancel_a_long_read)
{
    static char text[1 << 20];
    for (size_t i = 0; i < sizeof text; i++) text[i] = OBJ_TRIANGLE[i % strlen(OBJ_TRIANGLE)];
    double latest = 0;
    const carom_context_options options = {
        .size = sizeof options, .threads = 1, .progress = stop_midway, .user = &latest};
    carom_context *context = NULL;
    carom_mesh_file *file = NULL;
    assert_ok(carom_context_create(&options, &context));
    assert_int_equal(carom_mesh_file_parse(context, text, sizeof text, "a.obj", &file),
                     CAROM_CANCELLED);
    assert_null(file);
    assert_near(latest, 0.5, 0.2);
    carom_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_alike_in_any_encoding_case_and_line_ending),
        cmocka_unit_test(a_cut_file_is_refused_or_has_its_whole_triangle),
        cmocka_unit_test(a_binary_stl_may_have_any_header_and_some_padding),
        cmocka_unit_test(a_binary_ply_reads_in_both_byte_orders_but_not_when_cut),
        cmocka_unit_test(strips_keep_their_facing_across_restarts_and_stitches),
        cmocka_unit_test(parts_are_objects_or_else_groups),
        cmocka_unit_test(each_solid_is_a_part),
        cmocka_unit_test(utf16_names_become_utf8),
        cmocka_unit_test(a_mark_between_joined_files_hides_no_vertex),
        cmocka_unit_test(progress_can_cancel_a_long_read),
    };
    return RUN_TESTS(tests);
}
