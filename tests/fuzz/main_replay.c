/* Runs a target on the files that are named. It must refuse those whose names begin with "bad_",
 * and accept all others, so a seed cannot go stale unseen. Nothing is cancelled, since the amount
 * of work depends on the processor. */
#include "fuzz.h"

int main(int count, char **paths)
{
    EXPECT(count > 1);
    for (int i = 1; i < count; i++) {
        static char bytes[1 << 16];
        fprintf(stderr, "%s\n", paths[i]);
        FILE *file = fopen(paths[i], "rb");
        EXPECT(file);
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        EXPECT(feof(file));
        fclose(file);
        const char *slash = strrchr(paths[i], '/');
        const bool is_bad = !strncmp(slash ? slash + 1 : paths[i], "bad_", strlen("bad_"));
        EXPECT(run_input(bytes, size, SIZE_MAX) == !is_bad);
    }
    return 0;
}
