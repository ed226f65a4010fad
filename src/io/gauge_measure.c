/* The plaquette and link trace that a gauge file's header states. They are plain loops, so that
 * reading a file needs no compiler and checks it by code that no kernel shares. */
#include "io/gauge.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PLANES = WEFT_GAUGE_DIRECTIONS * (WEFT_GAUGE_DIRECTIONS - 1) / 2 };

typedef struct lattice {
    const weft_box *box;
    int64_t extents[WEFT_GAUGE_DIRECTIONS], sites; /* of the box, x first */
    const char *links;
    char *faces[WEFT_GAUGE_DIRECTIONS]; /* the next rank's first sites, along a divided direction */
    int real_size;
    int64_t colours, link_reals, site_bytes;
    double *scratch; /* four matrices */
} lattice;

/* One of a site's links in double precision, widened into scratch matrix `slot` if need be. */
static const double *link_at(const lattice *on, const char *site, int mu, int slot)
{
    const char *link = site + mu * on->link_reals * on->real_size;
    double *wide = on->scratch + slot * on->link_reals;
    if (on->real_size == sizeof(double)) {
        memcpy(wide, link, (size_t)on->link_reals * sizeof *wide);
        return wide;
    }
    for (int64_t i = 0; i < on->link_reals; i++) {
        float narrow;
        memcpy(&narrow, link + i * on->real_size, sizeof narrow);
        wide[i] = narrow;
    }
    return wide;
}

/* Re tr[(a b)(c d)^H], which is the sum of the two products' element-wise inner products. */
static inline double loop_trace(int64_t n, const double *a, const double *b, const double *c,
                                const double *d)
{
    double trace = 0;
    for (int64_t row = 0; row < n; row++)
        for (int64_t column = 0; column < n; column++) {
            double left[2] = {0}, right[2] = {0};
            for (int64_t k = 0; k < n; k++) {
                int64_t i = 2 * (row * n + k), j = 2 * (k * n + column);
                left[0] += a[i] * b[j] - a[i + 1] * b[j + 1];
                left[1] += a[i] * b[j + 1] + a[i + 1] * b[j];
                right[0] += c[i] * d[j] - c[i + 1] * d[j + 1];
                right[1] += c[i] * d[j + 1] + c[i + 1] * d[j];
            }
            trace += left[0] * right[0] + left[1] * right[1];
        }
    return trace;
}

static weft_gauge_means site_traces(const lattice *on, int64_t number)
{
    const char *site = on->links + number * on->site_bytes, *ahead[WEFT_GAUGE_DIRECTIONS];
    int64_t n = on->colours, stride = 1;
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; stride *= on->extents[mu++]) {
        int64_t extent = on->extents[mu];
        bool is_last = number / stride % extent == extent - 1;
        int64_t in_face = number / stride / extent * stride + number % stride;
        ahead[mu] = is_last && on->faces[mu]
                        ? on->faces[mu] + in_face * on->site_bytes
                        : site + (is_last ? 1 - extent : 1) * stride * on->site_bytes;
    }
    weft_gauge_means traces = {0};
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++) {
        const double *link = link_at(on, site, mu, 0);
        for (int64_t i = 0; i < n; i++)
            traces.link_trace += link[2 * i * (n + 1)];
        for (int nu = 0; nu < mu; nu++)
            traces.plaquette += loop_trace(n, link, link_at(on, ahead[mu], nu, 1),
                                           link_at(on, site, nu, 2), link_at(on, ahead[nu], mu, 3));
    }
    return traces;
}

/* ---- Sums that no order changes: each term is added exactly, to an integer for its exponent. */

enum { FRACTION_BITS = 52, LOWEST_EXPONENT = -1074, BIN_BITS = 32, BINS = 2048 / BIN_BITS };

typedef struct exact_sum {
    __int128 bins[BINS];
    double special; /* of the terms that are not finite */
} exact_sum;

static void add_exactly(exact_sum *sum, double term)
{
    if (!isfinite(term)) {
        sum->special += term;
        return;
    }
    int place = fabs(term) < DBL_MIN ? 0 : ilogb(term) - FRACTION_BITS - LOWEST_EXPONENT;
    int64_t significand = (int64_t)ldexp(term, -place - LOWEST_EXPONENT);
    sum->bins[place / BIN_BITS] += (__int128)significand * ((int64_t)1 << place % BIN_BITS);
}

static double mean_of(const exact_sum *sum, long double count)
{
    long double total = sum->special;
    for (int bin = 0; bin < BINS; bin++)
        total += ldexpl((long double)sum->bins[bin], bin * BIN_BITS + LOWEST_EXPONENT);
    return isnan(total) ? NAN : (double)(total / count);
}

typedef struct sums {
    exact_sum plaquette, link_trace;
} sums;

static void add_sum(exact_sum *into, const exact_sum *from)
{
    for (int bin = 0; bin < BINS; bin++)
        into->bins[bin] += from->bins[bin];
    into->special += from->special;
}

static void merge_sums(void *into, const void *from)
{
    add_sum(&((sums *)into)->plaquette, &((const sums *)from)->plaquette);
    add_sum(&((sums *)into)->link_trace, &((const sums *)from)->link_trace);
}

/* ---- The whole lattice */

static weft_status fetch_face(const weft_origin *origin, weft_status status, lattice *on, int mu)
{
    int64_t bytes = on->sites / on->extents[mu] * on->site_bytes, run = on->site_bytes;
    for (int nu = 0; nu < mu; nu++)
        run *= on->extents[nu];
    char *own = malloc((size_t)bytes);
    on->faces[mu] = malloc((size_t)bytes);
    if (!status && (!own || !on->faces[mu]))
        status = weft_origin_errno(origin, "measure its plaquette");
    for (int64_t done = 0; own && done < bytes; done += run)
        memcpy(own + done, on->links + done * on->extents[mu], (size_t)run);
    status = weft_box_pass_back(origin, status, on->box, mu, own, on->faces[mu], bytes);
    free(own);
    return status;
}

weft_status weft_gauge_measure(const weft_origin *origin, const weft_box *box, const void *links,
                               weft_gauge_means *means)
{
    lattice on = {box, .sites = 1, .links = links, .real_size = (int)weft_type_size(box->type) / 2,
                  .colours = box->shape[box->rank - 1]};
    on.link_reals = 2 * on.colours * on.colours;
    on.site_bytes = WEFT_GAUGE_DIRECTIONS * on.link_reals * on.real_size;
    long double traces = (long double)on.colours;
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++) {
        on.sites *= on.extents[mu] = box->counts[WEFT_GAUGE_DIRECTIONS - 1 - mu];
        traces *= (long double)box->shape[mu];
    }
    on.scratch = calloc(4 * (size_t)on.link_reals, sizeof *on.scratch);
    weft_status status = on.scratch ? WEFT_OK : weft_origin_errno(origin, "measure its plaquette");
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        if (box->division.parts[mu] > 1)
            status = fetch_face(origin, status, &on, mu);
    sums all = {0};
    for (int64_t site = 0; on.scratch && !status && site < on.sites; site++) {
        weft_gauge_means terms = site_traces(&on, site);
        add_exactly(&all.plaquette, terms.plaquette);
        add_exactly(&all.link_trace, terms.link_trace);
    }
    free(on.scratch);
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        free(on.faces[mu]);
    status = weft_box_merge(origin, status, box, &all, sizeof all, merge_sums);
    *means = (weft_gauge_means){mean_of(&all.plaquette, traces * PLANES),
                                mean_of(&all.link_trace, traces * WEFT_GAUGE_DIRECTIONS)};
    return status;
}
