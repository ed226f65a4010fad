/* Computes the pion's correlator on a gauge configuration, from a point source of Wilson quarks.
 *
 * The operator (4 + m) - hop / 2 is (4 + m) (1 - kappa hop), and hop joins even sites to odd ones.
 * So (1 - kappa hop) x = b comes down to a system of half the size, with a Hermitian Q:
 *
 *     Q x_even = gamma5 (b_even + kappa hop b_odd),   Q = gamma5 (1 - kappa^2 hop hop),
 *     x_odd = b_odd + kappa hop x_even.
 *
 * Conjugate gradients solve its normal equations. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <weft/io.h>

#include "launch.h"

enum { SPINS = 4, COLOURS = 3, MOST_ITERATIONS = 10000, SHOWN_EVERY = 10 };
static const double TOLERANCE = 1e-10;

/* Quarks are antiperiodic in time. */
#define HOP                                                                                        \
    "def hop(psi):\n"                                                                              \
    "    return sum((eye(4) - gamma(mu)) @ shift(psi, mu, phase=sign) @ U[mu].T\n"                 \
    "               + shift((eye(4) + gamma(mu)) @ psi @ conj(U[mu]), mu, -1, phase=sign)\n"       \
    "               for mu, sign in enumerate([1, 1, 1, -1]))\n"

/* The context remembers each program's plan, so only the first of these calls compiles. */
#define RUN(program, ...) require(!weft_eval(context, program, WEFT_ARGS(__VA_ARGS__)))
#define IN WEFT_FIELD_IN
#define OUT WEFT_FIELD_OUT

static weft_context *context;
static weft_field *links;
static double kappa;

/* A number that programs write, and the tensor over it. */
static double number;
static weft_tensor *into_number;

static weft_field *source, *solution;  /* on all sites */
static weft_field *x, *r, *z, *p, *qp; /* on the even sites */
static weft_field *hopped;             /* on the odd sites */

static void require(bool success)
{
    if (!success) {
        fprintf(stderr, "pion: %s\n", weft_error(context));
        exit(1);
    }
}

static weft_field *new_spinor(weft_subset subset)
{
    weft_field *field = weft_field_new(weft_field_lattice(links), subset, WEFT_C128, 2,
                                       (int64_t[]){SPINS, COLOURS});
    require(field);
    return field;
}

static double squared_norm(const weft_field *f)
{
    RUN("site_sum(vdot(f, f).real)", IN("f", f), WEFT_OUT(NULL, into_number));
    return number;
}

static void hop_to_odd(const weft_field *even)
{
    RUN(HOP "hop(e)", IN("U", links), IN("e", even), OUT(NULL, hopped));
}

/* out = gamma5 (even + factor hop hopped) */
static void hop_to_even(weft_field *out, const weft_field *even, double factor)
{
    RUN(HOP "gamma(5) @ (e + c * hop(o))", IN("U", links), IN("e", even), IN("o", hopped),
        WEFT_REAL("c", factor), OUT(NULL, out));
}

static void apply_q(weft_field *out, const weft_field *in)
{
    hop_to_odd(in);
    hop_to_even(out, in, -kappa * kappa);
}

/* Solves Q x = r from x = 0, and leaves the residual in r. */
static void solve_even(void)
{
    apply_q(z, r);
    RUN("p = z; x = zeros_like(z)", IN("z", z), OUT("p", p), OUT("x", x));
    double start = squared_norm(r), zz = squared_norm(z);
    for (int iteration = 1;; iteration++) {
        apply_q(qp, p);
        double alpha = zz / squared_norm(qp);
        RUN("x += alpha * p; r -= alpha * qp; rr = site_sum(vdot(r, r).real)", IN("x", x),
            IN("r", r), IN("p", p), IN("qp", qp), WEFT_REAL("alpha", alpha), OUT("x", x),
            OUT("r", r), WEFT_OUT("rr", into_number));
        double residual = sqrt(number / start);
        if (iteration % SHOWN_EVERY == 0 || residual < TOLERANCE)
            printf("  iteration %4d  residual %.3e\n", iteration, residual);
        if (residual < TOLERANCE)
            return;
        if (iteration == MOST_ITERATIONS || isnan(residual)) {
            fprintf(stderr, "pion: the solver does not converge; try a larger mass\n");
            exit(1);
        }
        apply_q(z, r);
        double previous = zz;
        zz = squared_norm(z);
        RUN("p = z + beta * p", IN("z", z), IN("p", p), WEFT_REAL("beta", zz / previous),
            OUT("p", p));
    }
}

static void solve(void)
{
    RUN("e = even(b); o = odd(b)", IN("b", source), OUT("e", p), OUT("o", hopped));
    hop_to_even(r, p, kappa);
    solve_even();
    hop_to_odd(x);
    RUN("2 * kappa * merge(x, b + kappa * h)", IN("x", x), IN("b", source), IN("h", hopped),
        WEFT_REAL("kappa", kappa), OUT(NULL, solution));
}

/* From the whole operator, and so owing nothing to the solver. The source's norm is 1. */
static double true_residual(double mass)
{
    RUN(HOP "d = (4 + m) * psi - 0.5 * hop(psi) - b\n"
            "sqrt(site_sum(vdot(d, d).real))",
        IN("U", links), IN("psi", solution), IN("b", source), WEFT_REAL("m", mass),
        WEFT_OUT(NULL, into_number));
    return number;
}

static void measure(double mass, weft_tensor *correlator)
{
    RUN("zeros(extent(3))", WEFT_LATTICE("lattice", weft_field_lattice(links)),
        WEFT_OUT(NULL, correlator));
    RUN("zeros((4, 3))", OUT(NULL, source));
    for (int spin = 0; spin < SPINS; spin++) {
        for (int colour = 0; colour < COLOURS; colour++) {
            printf("spin %d, colour %d\n", spin, colour);
            double point[SPINS][COLOURS][2] = {0};
            point[spin][colour][0] = 1;
            require(!weft_field_write_site(source, (int64_t[]){0, 0, 0, 0}, point));
            solve();
            printf("  true residual %.3e\n", true_residual(mass));
            RUN("c += site_sum(vdot(psi, psi).real, keep=3)", WEFT_IN("c", correlator),
                IN("psi", solution), WEFT_OUT("c", correlator));
        }
    }
}

int main(int argc, char **argv)
{
    char *end = "";
    double mass = argc == 3 ? strtod(argv[2], &end) : 0.1;
    if (argc < 2 || argc > 3 || *end) {
        fprintf(stderr, "Usage: pion GAUGE_FILE [MASS]\n");
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    kappa = 0.5 / (4 + mass);
    context = open_as_launched();
    links = weft_field_load(context, argv[1], 4, 0);
    require(links);
    into_number = weft_wrap(context, &number, WEFT_F64, 0, NULL, NULL);
    int64_t times = weft_lattice_extents(weft_field_lattice(links))[3];
    weft_tensor *correlator = weft_tensor_new(context, WEFT_HOST, WEFT_F64, 1, &times, NULL);
    weft_field **fields[] = {&source, &solution, &hopped, &x, &r, &z, &p, &qp};
    enum { FIELDS = sizeof fields / sizeof *fields };
    for (int k = 0; k < FIELDS; k++)
        *fields[k] = new_spinor(k < 2 ? WEFT_ALL_SITES : k == 2 ? WEFT_ODD_SITES : WEFT_EVEN_SITES);

    measure(mass, correlator);
    const double *values = weft_tensor_data(correlator);
    printf("\n  t  correlator\n");
    for (int t = 0; t < times; t++)
        printf("%3d  %.12e\n", t, values[t]);

    for (int k = 0; k < FIELDS; k++)
        weft_field_release(*fields[k]);
    weft_field_release(links);
    weft_tensor_release(correlator);
    weft_tensor_release(into_number);
    weft_context_release(context);
    return 0;
}
