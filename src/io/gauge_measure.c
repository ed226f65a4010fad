/* The plaquette and link trace that a gauge file's header states. They are plain loops, so that
 * reading a file needs no compiler and checks it by code that no kernel shares. */
#include "io/gauge.h"

#include <stdlib.h>
#include <string.h>

enum { PLANES = WEFT_GAUGE_DIRECTIONS * (WEFT_GAUGE_DIRECTIONS - 1) / 2 };

typedef struct lattice {
    const weft_gauge_header *header;
    const char *links;
    int real_size;
    int64_t link_reals;
    double *scratch; /* four matrices */
} lattice;

/* A link in double precision, widened into scratch matrix `slot` if need be. */
static const double *link_at(const lattice *on, int64_t site, int mu, int slot)
{
    const char *link =
        on->links + (site * WEFT_GAUGE_DIRECTIONS + mu) * on->link_reals * on->real_size;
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

static weft_gauge_means site_traces(const lattice *on, int64_t site)
{
    int64_t n = on->header->colours, ahead[WEFT_GAUGE_DIRECTIONS], stride = 1;
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++) {
        int64_t extent = on->header->extents[mu];
        ahead[mu] = site + (site / stride % extent == extent - 1 ? 1 - extent : 1) * stride;
        stride *= extent;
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

weft_status weft_gauge_measure(const weft_origin *origin, const weft_gauge_header *header,
                               const void *links, int real_size, weft_gauge_means *means)
{
    lattice on = {header, links, real_size, (int64_t)2 * header->colours * header->colours, NULL};
    on.scratch = calloc(4 * (size_t)on.link_reals, sizeof *on.scratch);
    if (!on.scratch)
        return weft_origin_errno(origin, "measure its plaquette");
    int64_t sites = weft_gauge_site_count(header);
    long double plaquette = 0, link_trace = 0;
    for (int64_t site = 0; site < sites; site++) {
        weft_gauge_means traces = site_traces(&on, site);
        plaquette += traces.plaquette;
        link_trace += traces.link_trace;
    }
    free(on.scratch);
    means->plaquette = (double)(plaquette / sites / header->colours / PLANES);
    means->link_trace = (double)(link_trace / sites / header->colours / WEFT_GAUGE_DIRECTIONS);
    return WEFT_OK;
}
