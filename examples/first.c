#include <carom/carom.h>
#include <stdio.h>
int main(void)
{
    carom_shape *block;
    carom_separation gap;
    if (carom_mesh_load(NULL, "examples/scenes/meshes/block.obj", NULL, &block)) return 1;
    if (carom_distance(block, NULL, block, &(carom_pose){{3, 0, 0}, {.w = 1}}, 10, &gap)) return 1;
    printf("%g apart\n", gap.distance);
    carom_shape_release(block);
}
