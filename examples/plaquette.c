/* Prints the plaquette and the Polyakov loop of a gauge configuration. */
#include <stdio.h>

#include <weft/io.h>

#include "launch.h"

static const char PROGRAM[] =
    "colours = U.shape[-1]\n"
    "plaquette = site_mean(sum(\n"
    "    trace(U[mu] @ shift(U[nu], mu) @ adj(shift(U[mu], nu)) @ adj(U[nu])).real\n"
    "    for mu in range(4) for nu in range(mu))) / (6 * colours)\n"
    "\n"
    "# Each time slice of the links along t is a field on the lattice of space.\n"
    "slices = [as_field(links, 3) for links in as_tensor(U[3])]\n"
    "line = slices[0]\n"
    "for links in slices[1:]:\n"
    "    line = line @ links\n"
    "polyakov = site_mean(trace(line)) / colours\n";

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: plaquette GAUGE_FILE\n");
        return 2;
    }
    double plaquette = 0, polyakov[2] = {0};
    weft_context *context = open_as_launched();
    weft_field *links = weft_field_load(context, argv[1], 4, 0);
    weft_tensor *outputs[] = {weft_wrap(context, &plaquette, WEFT_F64, 0, NULL, NULL),
                              weft_wrap(context, polyakov, WEFT_C128, 0, NULL, NULL)};
    bool has_failed =
        !links || weft_eval(context, PROGRAM,
                            WEFT_ARGS(WEFT_FIELD_IN("U", links), WEFT_OUT("plaquette", outputs[0]),
                                      WEFT_OUT("polyakov", outputs[1])));
    if (has_failed)
        fprintf(stderr, "plaquette: %s\n", weft_error(context));
    else
        printf("plaquette      %.12f\nPolyakov loop  %.12f %+.12fi\n", plaquette, polyakov[0],
               polyakov[1]);
    weft_tensor_release(outputs[0]);
    weft_tensor_release(outputs[1]);
    weft_field_release(links);
    weft_context_release(context);
    return has_failed;
}
