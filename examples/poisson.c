/* Solves -laplacian(u) = f on a warped cube, with quadratic finite elements and no matrix. Each
 * doubling of the mesh should divide the error by eight. */
#include <math.h>
#include <stdio.h>

#include <weft/point.h>

static const char EXACT[] = "#include <math.h>\n"
                            "double exact(double x, double y, double z)\n"
                            "{\n"
                            "    return sin(M_PI * x) * sin(M_PI * y) * sin(M_PI * z);\n"
                            "}\n";

/* B and G take an element's 27 nodes to values and gradients at its 27 points. */
static const char SET_UP[] =
    "def product(a, b, c):\n"
    "    return einsum('pi,qj,rk->pqrijk', a, b, c).reshape(a.shape[0]**3, -1)\n"
    "t, weights = sqrt(0.6) * array([-1.0, 0, 1]), array([[5.0], [8], [5]]) / 9\n"
    "b = stack([t * (t - 1) / 2, 1 - t * t, t * (t + 1) / 2], axis=1)\n"
    "g = stack([t - 0.5, -2 * t, t + 0.5], axis=1)\n"
    "B, w = product(b, b, b), product(weights, weights, weights).ravel()\n"
    "G = stack([product(g, b, b), product(b, g, b), product(b, b, g)])\n"
    "\n"
    "side = 2 * n + 1\n"
    "grid = arange(side**3).reshape(side, side, side)\n"
    "nodes = patches(grid, (3, 3, 3), (0, 1, 2), stride=2).reshape(-1, 27).astype(int32)\n"
    "X = stack([grid // side**2, grid // side % side, grid % side]).reshape(3, -1) / (side - 1)\n"
    "inside = all((X > 0) & (X < 1), axis=0)\n"
    "X = X + 0.05 * exact(X[0], X[1], X[2])\n"
    "\n"
    "J = einsum('dqn,cen->cdeq', G, X[:, nodes])\n"
    "factors = geometry(J.reshape(9, -1, 27), w)\n"
    "volume = w * sum(J[0, k] * (J[1, k - 2] * J[2, k - 1] - J[1, k - 1] * J[2, k - 2])\n"
    "                 for k in range(3))\n"
    "x = X[:, nodes] @ B.T\n"
    "solution = exact(x[0], x[1], x[2])\n"
    "load = (3 * pi**2 * solution * volume) @ B\n"
    "r = inside * scatter_add(zeros(side**3), nodes.ravel(), load.ravel())\n"
    "p, u = r, zeros_like(r)\n";

/* One step of conjugate gradients. */
static const char STEP[] = "flux = diffuse(einsum('dqn,en->deq', G, p[nodes]), factors)\n"
                           "Ap = inside * scatter_add(zeros_like(p), nodes.ravel(),\n"
                           "                          einsum('dqn,deq->en', G, flux).ravel())\n"
                           "before = r @ r\n"
                           "alpha = before / (p @ Ap)\n"
                           "u, r = u + alpha * p, r - alpha * Ap\n"
                           "p = r + (r @ r) / before * p\n"
                           "residual = sqrt(r @ r)\n";

static const char ERROR[] = "sqrt(sum(volume * (u[nodes] @ B.T - solution)**2))";

enum { B, G, NODES, INSIDE, FACTORS, VOLUME, SOLUTION, U, R, P, COUNT };
static const char *const NAMES[COUNT] = {"B",      "G",        "nodes", "inside", "factors",
                                         "volume", "solution", "u",     "r",      "p"};

static weft_status add_function(weft_context *context, const char *name, const char *symbol,
                                const int sizes[3])
{
    weft_point *point = weft_point_from_file(context, FUNCTIONS "/poisson.h", symbol);
    weft_point_add_input(point, "first", sizes[0]);
    weft_point_add_input(point, "second", sizes[1]);
    weft_point_add_output(point, "result", sizes[2]);
    weft_status status = weft_point_register(point, name);
    weft_point_release(point);
    return status;
}

static bool add_functions(weft_context *context)
{
    weft_point *exact = weft_point_from_text(context, EXACT, "exact");
    weft_status status = weft_point_register(exact, "exact");
    weft_point_release(exact);
    return !status && !add_function(context, "geometry", "set_up_poisson", (int[]){9, 1, 6}) &&
           !add_function(context, "diffuse", "apply_poisson", (int[]){3, 6, 3});
}

/* Solves on n x n x n elements. `number` wraps `*error`, which holds the residual meanwhile. */
static bool solve(weft_context *context, int n, weft_tensor *number, const double *error)
{
    weft_tensor *tensors[COUNT] = {0};
    weft_argument arguments[COUNT + 4];
    for (int k = 0; k < COUNT; k++)
        arguments[k] = WEFT_NEW(NAMES[k], &tensors[k]);
    arguments[COUNT] = WEFT_INT("n", n);
    if (weft_eval(context, SET_UP, arguments, COUNT + 1))
        return false;

    for (int k = 0; k < COUNT; k++)
        arguments[k] = WEFT_IN(NAMES[k], tensors[k]);
    arguments[COUNT] = WEFT_OUT("residual", number);
    for (int k = U; k <= P; k++)
        arguments[COUNT + 1 + k - U] = WEFT_OUT(NAMES[k], tensors[k]);
    weft_status status;
    do
        status = weft_eval(context, STEP, arguments, COUNT + 4);
    while (!status && *error > 1e-10);

    arguments[COUNT] = WEFT_OUT(NULL, number);
    status = status ? status : weft_eval(context, ERROR, arguments, COUNT + 1);
    for (int k = 0; k < COUNT; k++)
        weft_tensor_release(tensors[k]);
    return !status;
}

int main(void)
{
    weft_context *context = weft_open(NULL);
    double error = 0, before = NAN;
    weft_tensor *number = weft_wrap(context, &error, WEFT_F64, 0, NULL, NULL);
    bool is_well = add_functions(context);
    puts("elements  error      order");
    for (int n = 2; n <= 8 && (is_well = is_well && solve(context, n, number, &error)); n *= 2) {
        printf(n == 2 ? "%8d  %.3e\n" : "%8d  %.3e  %.2f\n", n * n * n, error,
               log2(before / error));
        before = error;
    }
    if (!is_well)
        fprintf(stderr, "poisson: %s\n", weft_error(context));
    weft_tensor_release(number);
    weft_context_release(context);
    return !is_well;
}
