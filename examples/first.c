#include <carom/carom.h>
#include <stdio.h>
int main(void)
{
    carom_shape *box, *ball;
    carom_separation gap;
    if (carom_box_create((carom_vec3){2, 2, 2}, &box) || carom_sphere_create(1, &ball)) return 1;
    if (carom_distance(box, NULL, ball, &(carom_pose){{0, 0, 1.75}, {.w = 1}}, 10, &gap)) return 1;
    printf("distance %g along z = %g\n", gap.distance, gap.normal.z);
    carom_shape_release(box), carom_shape_release(ball);
}
