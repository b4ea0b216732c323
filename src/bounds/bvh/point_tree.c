#include "bounds/bvh/point_tree.h"

static void enclose(point2 *low, point2 *high, point2 point)
{
    *low = (point2){point.x < low->x ? point.x : low->x, point.y < low->y ? point.y : low->y};
    *high = (point2){point.x > high->x ? point.x : high->x, point.y > high->y ? point.y : high->y};
}

static double key(const point_node *node, bool along_x)
{
    return along_x ? node->point.x : node->point.y;
}

/* Hoare's selection. Outlines come in orders that defeat any fixed pivot, so it is scattered. */
static void select_median(point_node *nodes, size_t count, bool along_x)
{
    const ptrdiff_t median = (ptrdiff_t)(count / 2);
    ptrdiff_t first = 0, last = (ptrdiff_t)count - 1;
    for (uint32_t scatter = (uint32_t)median; first < last;) {
        scatter = scatter * 1664525U + 1013904223U;
        const ptrdiff_t offset = (ptrdiff_t)((uint64_t)(last - first + 1) * scatter >> 32);
        const double pivot = key(&nodes[first + offset], along_x);
        ptrdiff_t up = first, down = last;
        while (up <= down) {
            while (key(&nodes[up], along_x) < pivot) up++;
            while (key(&nodes[down], along_x) > pivot) down--;
            if (up > down) break;
            const point_node moved = nodes[up];
            nodes[up++] = nodes[down];
            nodes[down--] = moved;
        }
        if (down < median) first = up;
        if (up > median) last = down;
    }
}

void crm_build_point_tree(point_node *nodes, size_t count)
{
    if (count == 0) return;
    point2 low = nodes[0].point, high = low;
    for (size_t i = 1; i < count; i++) enclose(&low, &high, nodes[i].point);
    select_median(nodes, count, high.x - low.x > high.y - low.y);

    point_node *root = nodes + count / 2;
    root->low = low;
    root->high = high;
    crm_build_point_tree(nodes, count / 2);
    crm_build_point_tree(root + 1, (count - 1) / 2);
}

/* Whether a node's bounds lie wholly beyond a side. Long thin triangles depend on this test. */
static bool beyond_a_side(const point_node *node, const point2 triangle[3])
{
    for (int side = 0; side < 3; side++) {
        const point2 from = triangle[side], to = triangle[(side + 1) % 3];
        const point2 leftmost = {to.y > from.y ? node->low.x : node->high.x,
                                 to.x > from.x ? node->high.y : node->low.y};
        if (turn(from, to, leftmost) < 0) return true;
    }
    return false;
}

/* `low` and `high` bound the triangle. */
static bool search_range(const point_node *nodes, size_t count, point_search *search, point2 low,
                         point2 high)
{
    if (count == 0) return false;
    const point_node *root = nodes + count / 2;
    search->visits++;
    if (root->low.x > high.x || root->high.x < low.x || root->low.y > high.y ||
        root->high.y < low.y || beyond_a_side(root, search->triangle))
        return false;
    return search->matches(search->data, root->id) ||
           search_range(nodes, count / 2, search, low, high) ||
           search_range(root + 1, (count - 1) / 2, search, low, high);
}

bool crm_search_point_tree(const point_node *nodes, size_t count, point_search *search)
{
    point2 low = search->triangle[0], high = low;
    enclose(&low, &high, search->triangle[1]);
    enclose(&low, &high, search->triangle[2]);
    return search_range(nodes, count, search, low, high);
}
