/* Finds the edges in a grey or colour image: a Gaussian blur, and then Sobel's gradient. */
#include <stdio.h>

#include <weft/io.h>

static const char PROGRAM[] =
    "grey = image.astype(float32)\n"
    "if image.ndim == 3:\n"
    "    grey = grey[..., :3] @ array([0.299, 0.587, 0.114], float32)\n"
    "\n"
    "bell = array([1, 4, 6, 4, 1], float32) / 16\n"
    "blurred = correlate(correlate(pad(grey, 3, mode='edge'), bell, 0), bell, 1)\n"
    "\n"
    "sobel = array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], float32)\n"
    "across = correlate(blurred, sobel, (0, 1))\n"
    "down = correlate(blurred, sobel.T, (0, 1))\n"
    "edges = rint(minimum(sqrt(across**2 + down**2), 255)).astype(uint8)\n";

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "Usage: edges IMAGE.npy EDGES.npy\n");
        return 2;
    }
    weft_context *context = weft_open(NULL);
    weft_tensor *image = weft_file_load(context, argv[1], 0), *edges = NULL;
    bool has_failed = !image ||
                      weft_eval(context, PROGRAM,
                                WEFT_ARGS(WEFT_IN("image", image), WEFT_NEW("edges", &edges))) ||
                      weft_file_save(context, argv[2], edges, 0);
    if (has_failed)
        fprintf(stderr, "edges: %s\n", weft_error(context));
    weft_tensor_release(image);
    weft_tensor_release(edges);
    weft_context_release(context);
    return has_failed;
}
