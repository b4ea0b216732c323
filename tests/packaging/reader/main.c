/* Counts the triangles of a mesh file. */
#include <carom/carom.h>
#include <carom/files.h>

#include <stdio.h>

int main(int count, char **words)
{
    carom_mesh_file *file = NULL;
    if (count != 2 || carom_read_mesh(NULL, words[1], &file) != CAROM_OK) {
        puts(carom_last_error());
        return 1;
    }
    printf("%zu triangle%s\n", file->triangle_count, file->triangle_count == 1 ? "" : "s");
    carom_mesh_file_destroy(file);
    return 0;
}
