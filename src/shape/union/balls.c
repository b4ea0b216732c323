#include "shape/union/balls.h"

/* Its key is the height of the plane in which the two meet, over the first one's centre. */
/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status keep_near(void *data, uint32_t item, double *reach)
{
    (void)reach;
    ball_neighbours *around = data;
    const carom_ball a = around->balls[around->own], b = around->balls[item];
    const double apart = norm(sub(a.center, b.center));
    if (item == around->own || apart > a.radius + b.radius) return CAROM_OK;
    const double height =
        apart + (a.radius - b.radius) * (a.radius + b.radius) / (apart + TINY_DIVISOR);
    return LIST_PUSH(&around->near, (keyed){key_of_number(height), item});
}

carom_status crm_find_ball_neighbours(ball_neighbours *around)
{
    const carom_ball own = around->balls[around->own];
    around->near.count = 0;
    TRY(crm_aabb_tree_near(around->boxes, (aabb){own.center, own.center}, &(double){own.radius},
                           keep_near, around));
    return crm_sort_keyed(around->near.items, around->near.count);
}
