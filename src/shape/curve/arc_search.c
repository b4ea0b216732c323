#include "shape/curve/arc_search.h"

static carom_status explore(arc_search *search, arc_cell *cell, int level)
{
    const bool last_chance = level == search->most_levels || search->measured > search->most_cells;
    const int side =
        cell->bound > search->reach ? CELL_SETTLED : search->judge(search, cell, last_chance);
    if (side == CELL_SETTLED || last_chance) {
        search->lower = scalar_min(search->lower, cell->bound);
        return CAROM_OK;
    }
    arc halves[2];
    arc_cell parts[2];
    crm_halve_arc(search->curves[side], cell->arcs[side], halves);
    for (int i = 0; i < 2; i++) {
        parts[i].arcs[side] = &halves[i];
        parts[i].arcs[!side] = cell->arcs[!side];
        TRY(search->measure(search, cell, &halves[i], &parts[i]));
    }
    const int first = parts[1].estimate < parts[0].estimate;
    TRY(explore(search, &parts[first], level + 1));
    return explore(search, &parts[!first], level + 1);
}

carom_status crm_search_arcs(arc_search *search, arc_cell *whole)
{
    return explore(search, whole, 0);
}
