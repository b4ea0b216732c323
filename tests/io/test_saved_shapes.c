#include "io/saved/checksum.h"
#include "support/meshes.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAMPLES = 12 };

static carom_shape *compound_of(const carom_shape *a, const carom_shape *b, generator *random)
{
    const carom_part parts[] = {
        {a, random_pose(random, 1)}, {b, random_pose(random, 1)}, {a, random_pose(random, 1)}};
    carom_shape *made = NULL;
    assert_ok(carom_compound_create(parts, COUNT_OF(parts), &made));
    return made;
}

/* One of every type. The last holds several of the others, some more than once. */
static void make_samples(carom_shape *made[SAMPLES])
{
    generator random = seeded(1);
    vec3 cloud[40];
    for (size_t i = 0; i < COUNT_OF(cloud); i++) cloud[i] = random_point(&random, 1);
    soup ring = {0}, cup = {0};
    soup_add_torus(&ring, 1, 0.3, 5, 4);
    soup_add_cube(&cup, vec3_of(0.1, 0.2, 0.3), 0.7);
    cup.count -= 2;

    assert_ok(carom_halfspace_create(&made[0]));
    assert_ok(carom_sphere_create(0.1 + 0.2, &made[1]));
    assert_ok(carom_box_create(vec3_of(1 / 3.0, 0, 0.7), &made[2]));
    assert_ok(carom_capsule_create(0.3, 1.1, &made[3]));
    assert_ok(carom_cylinder_create(0.7, 0.1, &made[4]));
    assert_ok(carom_cone_create(0.4, 0.9, &made[5]));
    assert_ok(carom_ellipsoid_create(vec3_of(0.3, 0.6, 0.9), &made[6]));
    assert_ok(carom_convex_create(carom_view_f64(&cloud[0].x, 3), COUNT_OF(cloud), &made[7]));
    made[8] = soup_shape(&ring, CAROM_FILL_SURFACE);
    made[9] = soup_shape(&cup, CAROM_FILL_SOLID);
    made[10] = compound_of(made[9], made[3], &random);
    made[11] = compound_of(made[10], made[7], &random);
    soup_free(&ring);
    soup_free(&cup);
}

static void release_samples(carom_shape *made[SAMPLES])
{
    for (int i = 0; i < SAMPLES; i++) carom_shape_release(made[i]);
}

static carom_bytes encoded_sample(int index)
{
    carom_shape *samples[SAMPLES];
    carom_bytes bytes = {0};
    make_samples(samples);
    assert_ok(carom_shape_encode(samples[index], &bytes));
    release_samples(samples);
    return bytes;
}

static void reseal(carom_bytes *bytes)
{
    const uint32_t sum = crm_checksum(bytes->items, bytes->count - 4);
    for (size_t i = 0; i < 4; i++) bytes->items[bytes->count - 4 + i] = (uint8_t)(sum >> 8 * i);
}

TEST(a_decoded_shape_answers_with_the_same_bits)
{
    carom_shape *samples[SAMPLES];
    make_samples(samples);
    generator random = seeded(2);
    for (int i = 0; i < SAMPLES; i++) {
        carom_bytes first = {0}, second = {0};
        carom_shape *twin = NULL;
        assert_ok(carom_shape_encode(samples[i], &first));
        assert_ok(carom_shape_decode(NULL, first.items, first.count, &twin));
        assert_int_equal(carom_shape_type_of(twin), carom_shape_type_of(samples[i]));
        assert_ok(carom_shape_encode(twin, &second));
        assert_int_equal(first.count, second.count);
        assert_memory_equal(first.items, second.items, first.count);
        for (int trial = 0; trial < 20; trial++) {
            const carom_pose pose = random_pose(&random, 1.5);
            carom_separation before, after;
            assert_ok(carom_distance(samples[i], NULL, samples[2], &pose, INFINITY, &before));
            assert_ok(carom_distance(twin, NULL, samples[2], &pose, INFINITY, &after));
            assert_memory_equal(&before, &after, sizeof before);
        }
        carom_shape_release(twin);
        carom_free(first.items);
        carom_free(second.items);
    }
    release_samples(samples);
}

TEST(a_shape_that_is_used_often_is_written_once)
{
    carom_shape *nest = NULL;
    generator random = seeded(3);
    assert_ok(carom_sphere_create(1, &nest));
    for (int depth = 0; depth < 8; depth++) {
        carom_shape *inner = nest;
        nest = compound_of(inner, inner, &random);
        carom_shape_release(inner);
    }
    carom_bytes bytes = {0};
    assert_ok(carom_shape_encode(nest, &bytes));
    assert_int_equal(bytes.count, 24 + (12 + 8) + 8 * (12 + 4 + 3 * 60) + 4);
    carom_free(bytes.items);
    carom_shape_release(nest);
}

TEST(every_cut_and_every_flipped_bit_is_refused)
{
    const carom_bytes bytes = encoded_sample(SAMPLES - 1);
    carom_shape *shape = NULL;
    assert_fails(carom_shape_decode(NULL, NULL, 0, &shape), CAROM_BAD_FILE, "empty");
    for (size_t size = 1; size < bytes.count; size++)
        assert_fails(carom_shape_decode(NULL, bytes.items, size, &shape), CAROM_BAD_FILE,
                     "cut short");
    for (size_t bit = 0; bit < 8 * bytes.count; bit++) {
        bytes.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_equal(carom_shape_decode(NULL, bytes.items, bytes.count, &shape),
                         CAROM_BAD_FILE);
        assert_null(shape);
        bytes.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    carom_free(bytes.items);
}

/* What a faulty writer would give: the checksum holds, and the contents are nonsense. */
TEST(nonsense_under_a_good_checksum_gives_a_shape_or_a_refusal)
{
    carom_bytes bytes = encoded_sample(SAMPLES - 1);
    generator random = seeded(4);
    long refusals = 0;
    for (size_t at = 8; at < bytes.count - 4; at++) {
        const unsigned char kept = bytes.items[at];
        bytes.items[at] ^= (uint8_t)(1 + random_below(&random, 255));
        reseal(&bytes);
        carom_shape *shape = NULL;
        const carom_status status = carom_shape_decode(NULL, bytes.items, bytes.count, &shape);
        assert_int_equal(status, shape ? CAROM_OK : CAROM_BAD_FILE);
        refusals += !shape;
        carom_shape_release(shape);
        bytes.items[at] = kept;
    }
    assert_true(refusals > 100);
    carom_free(bytes.items);
}

TEST(what_a_later_release_wrote_is_called_newer)
{
    const size_t version = 8, type = 24;
    for (size_t at = version; at <= type; at += type - version) {
        carom_bytes bytes = encoded_sample(1);
        carom_shape *shape = NULL;
        bytes.items[at] = 200;
        reseal(&bytes);
        assert_fails(carom_shape_decode(NULL, bytes.items, bytes.count, &shape), CAROM_BAD_FILE,
                     "newer than");
        carom_free(bytes.items);
    }
}

static int count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing) FAIL_TEST("%s cannot be listed", folder);
    int count = -2;
    while (readdir(listing)) count++;
    closedir(listing);
    return count;
}

static carom_shape_type type_in(const char *path)
{
    carom_shape *shape = NULL;
    assert_ok(carom_shape_load(NULL, path, &shape));
    const carom_shape_type type = carom_shape_type_of(shape);
    carom_shape_release(shape);
    return type;
}

static carom_status save_on_full_disk(const carom_shape *shape, const char *path)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    const carom_status status = carom_shape_save(shape, path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return status;
}

TEST(a_file_is_replaced_whole_or_not_at_all)
{
    carom_shape *samples[SAMPLES], *none = NULL;
    make_samples(samples);
    char folder[] = "saved-XXXXXX", path[64], link[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/part.carom", folder);
    snprintf(link, sizeof link, "%s/link.carom", folder);
    assert_fails(carom_shape_load(NULL, path, &none), CAROM_IO_ERROR, path);
    assert_int_equal(errno, ENOENT);

    assert_ok(carom_shape_save(samples[1], path));
    assert_fails(save_on_full_disk(samples[8], path), CAROM_IO_ERROR, path);
    assert_int_equal(type_in(path), CAROM_SPHERE);
    assert_int_equal(count_files(folder), 1);

    assert_int_equal(chmod(path, 0640) | symlink("part.carom", link), 0);
    assert_ok(carom_shape_save(samples[8], link));
    assert_int_equal(type_in(path), CAROM_MESH);
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);

    assert_int_equal(unlink(link) | unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
    assert_fails(carom_shape_save(samples[1], path), CAROM_IO_ERROR, path);
    release_samples(samples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_decoded_shape_answers_with_the_same_bits),
        cmocka_unit_test(a_shape_that_is_used_often_is_written_once),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_refused),
        cmocka_unit_test(nonsense_under_a_good_checksum_gives_a_shape_or_a_refusal),
        cmocka_unit_test(what_a_later_release_wrote_is_called_newer),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
    };
    return RUN_TESTS(tests);
}
