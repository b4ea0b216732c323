#include "fuzz.h"

#include "base/memory.h"
#include "io/saved/checksum.h"
#include "io/saved/envelope.h"

#include <ctype.h>

/* No input of a few kilobytes should need more memory, unless it asks for a fine grid. */
enum { RATION_BYTES = 32 << 20 };

static size_t live_bytes, reports_left;

/* The library aligns each block within a larger one, whose slack would hide a short overrun from
 * AddressSanitizer. Starting this far past a boundary leaves no slack at the end. */
static size_t lead;

static void *rationed_allocate(void *user, size_t size)
{
    (void)user;
    void *block = NULL;
    if (size > RATION_BYTES - live_bytes || posix_memalign(&block, BLOCK_ALIGNMENT, lead + size))
        return NULL;
    live_bytes += size;
    return (char *)block + lead;
}

static void rationed_release(void *user, void *block, size_t size)
{
    (void)user;
    live_bytes -= size;
    free((char *)block - lead);
}

static bool is_patient(void *user, double fraction)
{
    (void)user;
    EXPECT(fraction >= 0 && fraction <= 1);
    if (reports_left == 0) return false;
    reports_left--;
    return true;
}

static carom_context *context;

static void set_up(void)
{
    const carom_context_options options = {sizeof options, .threads = 1, .progress = is_patient};
    EXPECT(carom_context_create(&options, &context) == CAROM_OK);
    void *empty = crm_allocate(0, 1);
    lead = -crm_block_bytes(empty) % BLOCK_ALIGNMENT;
    carom_free(empty);
    const carom_allocator allocator = {rationed_allocate, rationed_release, NULL};
    EXPECT(carom_set_allocator(&allocator) == CAROM_OK);
}

carom_context *impatient_context(void)
{
    return context;
}

bool run_input(const void *bytes, size_t size, size_t patience)
{
    if (!context) set_up();
    reports_left = patience;
    char *copy = malloc(size + (size == 0));
    EXPECT(copy);
    const bool was_accepted = try_input(memcpy(copy, bytes, size), size);
    free(copy);
    EXPECT(live_bytes == 0);
    return was_accepted;
}

void report_fault(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: expected %s\nThe last error was: %s\n", file, line, condition,
            carom_last_error());
    abort();
}

bool accepted(carom_status status, carom_status refusal)
{
    EXPECT(status == CAROM_OK || (status == refusal && *carom_last_error()));
    return status == CAROM_OK;
}

bool afforded(carom_status status, carom_status refusal)
{
    return status != CAROM_CANCELLED && status != CAROM_OUT_OF_MEMORY && accepted(status, refusal);
}

/* Without escapes, a path can leave only by a slash that starts it or that follows a dot. */
bool stays_in_folder(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] == '\\' || text[i] == '%' ||
            (text[i] == '/' && (i == 0 || !isalnum((unsigned char)text[i - 1]))))
            return false;
    return true;
}

void reseal(char *bytes, size_t size)
{
    if (size < HEADER_BYTES + CHECKSUM_BYTES) return;
    const uint64_t whole = size;
    copy_little_endian(bytes + HEADER_BYTES - sizeof whole, &whole, 1, sizeof whole);
    const uint32_t checksum = crm_checksum(bytes, size - CHECKSUM_BYTES);
    copy_little_endian(bytes + size - CHECKSUM_BYTES, &checksum, 1, sizeof checksum);
}

void expect_sound_file(const carom_mesh_file *file)
{
    EXPECT(file->triangle_count > 0 && file->part_count > 0 && file->rounding >= 0);
    for (size_t i = 0; i < 3 * file->vertex_count; i++) EXPECT(isfinite(file->vertices[i]));
    for (size_t i = 0; i < 3 * file->triangle_count; i++)
        EXPECT(file->triangles[i] < file->vertex_count &&
               file->triangle_parts[i / 3] < file->part_count);
    for (size_t i = 0; i < 4 * file->tetrahedron_count; i++)
        EXPECT(file->tetrahedra[i] < file->vertex_count);
}
