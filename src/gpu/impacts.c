/* The impacts of a step, for surfaces whose positions are on the GPU. */
#include "base/parallel.h"
#include "gpu/backend.h"
#include "gpu/surface.h"

/* A search for the first impact runs in waves, each with this many times the features of the last
 * and with the horizon that it left. So the threads have no say in which pairs are looked at. */
enum { WAVE_GROWTH = 16, FEWEST_IN_WAVE = 1024 };

typedef struct sweep {
    const surface_query *query;
    feature_pairing pairings[MAX_PAIRINGS];
    int pairing_count;
    sweep_job job;
    sweep_tally tally;
} sweep;

/* The struct of a surface with the arrays that kernels read. Its groups may have changed since it
 * moved, so they are sent now. */
static carom_status send_surface(gpu_call *call, const carom_surface *surface,
                                 const carom_surface **sent)
{
    const surface_arrays arrays = crm_surface_arrays(surface);
    carom_surface *own = NULL;
    TRY(HOST_SCRATCH(call, own, 1));
    memset(own, 0, sizeof *own);
    for (int i = 0; i < FEATURE_CLASSES; i++) {
        own->sets[i].features.items = arrays.features[i];
        own->sets[i].features.count = surface->sets[i].features.count;
        own->sets[i].corners = surface->sets[i].corners;
    }
    own->vertices.paths = arrays.paths;
    if (surface->filters) TRY(SEND(call, own->filters, surface->filters, surface->least_count));
    return SEND(call, *sent, own, 1);
}

static size_t class_in(const feature_pairing *pairing, int side)
{
    return (size_t)(pairing->sets[side] - pairing->surfaces[side]->sets);
}

static carom_status send_pairings(gpu_call *call, sweep *s)
{
    const surface_query *query = s->query;
    const carom_surface *sent[2];
    TRY(send_surface(call, query->surfaces[0], &sent[0]));
    sent[1] = sent[0];
    if (!query->within) TRY(send_surface(call, query->surfaces[1], &sent[1]));
    feature_pairing *pairings = NULL;
    TRY(HOST_SCRATCH(call, pairings, MAX_PAIRINGS));
    for (int i = 0; i < s->pairing_count; i++) {
        pairings[i] = s->pairings[i];
        for (int side = 0; side < 2; side++) {
            const carom_surface *there = sent[pairings[i].surfaces[side] != query->surfaces[0]];
            pairings[i].sets[side] = there->sets + class_in(&s->pairings[i], side);
            pairings[i].surfaces[side] = there;
        }
    }
    return SEND(call, s->job.pairings, pairings, (size_t)s->pairing_count);
}

static carom_status seek_suspects(gpu_call *call, sweep *s)
{
    sweep_job *job = &s->job;
    TRY(crm_cuda_fill(call->queue, &job->tally->suspects, 0, sizeof job->tally->suspects));
    for (job->pairing = 0; job->pairing < (uint32_t)s->pairing_count; job->pairing++) {
        const feature_pairing *pairing = &s->pairings[job->pairing];
        for (int side = 0; side < 2; side++)
            job->trees[side] =
                crm_surface_arrays(pairing->surfaces[side]).trees[class_in(pairing, side)];
        job->span = crm_surface_arrays(pairing->surfaces[1]).span;
        const uint32_t seekers = (uint32_t)pairing->sets[0]->features.count;
        TRY(crm_seek_features(call->queue, job, (seekers - 1) / job->stride + 1));
    }
    return crm_gpu_fetch(call, &s->tally, job->tally, sizeof s->tally);
}

/* The impacts of the earlier waves stay in the list. The filter may clear one that did not
 * converge, up to its own time, and the horizon must not outlive the impact that set it. */
static carom_status run_wave(gpu_call *call, sweep *s)
{
    sweep_job *job = &s->job;
    job->horizon = number_of_key(s->tally.horizon);
    TRY(seek_suspects(call, s));
    if (s->tally.impacts + s->tally.suspects >= UINT32_MAX)
        return FAIL(CAROM_OUT_OF_MEMORY, "out of memory: the GPU has no room for %.0f pairs",
                    (double)s->tally.suspects);
    if (s->tally.suspects > job->suspect_room) {
        job->suspect_room = s->tally.suspects;
        TRY(SCRATCH(call, job->suspects, job->suspect_room));
        TRY(seek_suspects(call, s));
    }
    const carom_feature_pair *earlier = job->impacts;
    TRY(SCRATCH(call, job->impacts, s->tally.impacts + s->tally.suspects));
    if (s->tally.impacts > 0)
        TRY(crm_cuda_copy(call->queue, job->impacts, earlier, s->tally.impacts * sizeof *earlier));
    TRY(crm_sweep_suspects(call->queue, job, (uint32_t)s->tally.suspects));
    return crm_gpu_fetch(call, &s->tally, job->tally, sizeof s->tally);
}

static carom_status find_impacts(gpu_call *call, sweep *s)
{
    sweep_job *job = &s->job;
    size_t seekers = 0;
    for (int i = 0; i < s->pairing_count; i++) seekers += s->pairings[i].sets[0]->features.count;
    s->tally = (sweep_tally){.horizon = key_of_number(1)};
    job->suspect_room = 4 * seekers;
    TRY(send_pairings(call, s));
    TRY(SEND(call, job->tally, &s->tally, 1));
    TRY(SCRATCH(call, job->suspects, job->suspect_room));
    job->stride = 1;
    while (job->first_only && seekers / job->stride >= WAVE_GROWTH * FEWEST_IN_WAVE)
        job->stride *= WAVE_GROWTH;
    for (; job->stride > 1; job->stride /= WAVE_GROWTH) {
        TRY(run_wave(call, s));
        TRY(crm_report_progress(call->context, 1.0 / job->stride));
    }
    return run_wave(call, s);
}

static carom_status sort_impacts(gpu_call *call, listing_job *job, impact_key last)
{
    TRY(crm_gpu_sorting(call, job->count, &job->order));
    for (int key = BY_MINOR_KEY; key <= (int)last; key++) {
        job->key = (impact_key)key;
        TRY(crm_key_impacts(call->queue, job, job->count));
        TRY(crm_cuda_sort(call->queue, &job->order, job->count, 64));
    }
    return CAROM_OK;
}

static carom_status take_first(gpu_call *call, listing_job job, carom_feature_pair *first)
{
    TRY(sort_impacts(call, &job, BY_TIME));
    TRY(FILLED(call, job.places, 1, 0));
    TRY(SCRATCH(call, job.list, 1));
    TRY(crm_list_impacts(call->queue, &job, 1));
    return crm_gpu_fetch(call, first, job.list, sizeof *first);
}

static carom_status take_all(gpu_call *call, listing_job job, bool held, carom_feature_pairs *all)
{
    uint64_t distinct = 0;
    TRY(sort_impacts(call, &job, BY_MAJOR_KEY));
    TRY(SCRATCH(call, job.places, (size_t)job.count + 1));
    TRY(crm_mark_distinct(call->queue, &job, job.count + 1));
    TRY(crm_cuda_scan(call->queue, job.places, job.count + 1));
    TRY(crm_gpu_fetch(call, &distinct, job.places + job.count, sizeof distinct));
    TRY(crm_gpu_start_list(call, all, distinct, sizeof *all->items, held, &job.list));
    TRY(crm_list_impacts(call->queue, &job, job.count));
    return crm_gpu_finish_list(call, all, sizeof *all->items, job.list);
}

static carom_status answer(gpu_call *call, sweep *s, carom_feature_pair *first,
                           carom_feature_pairs *all)
{
    TRY(find_impacts(call, s));
    const listing_job job = {.impacts = s->job.impacts, .count = (uint32_t)s->tally.impacts};
    if (job.count == 0) return CAROM_OK;
    return first ? take_first(call, job, first)
                 : take_all(call, job, s->query->surfaces[0]->copy.given_there, all);
}

carom_status crm_gpu_surface_impacts(const surface_query *query, carom_feature_pair *first,
                                     carom_feature_pairs *all)
{
    sweep s = {.query = query,
               .job = {.thickness = query->options.thickness, .first_only = first != NULL}};
    s.pairing_count = crm_list_pairings(query, FOR_IMPACTS, s.pairings);
    gpu_call call;
    TRY(crm_gpu_begin(query->context, &call));
    return crm_gpu_end(&call, answer(&call, &s, first, all));
}
