// Static tables whose addresses pass between functions.
typedef struct {
    double modulus, ratio;
} Material;
static const Material materials[3] = {{200, 0.25}, {70, 0.5}, {1, 0.75}};
static const double low[2] = {1, 2}, high[2] = {3, 4};
static const double *const rows[2] = {low, high};

static const Material *material(int k);

static long number_of(const Material *m)
{
    return m - materials;
}

static const Material *material(int k)
{
    return &materials[k];
}

static const double *weights(void)
{
    static const double values[] = {5, 6, 7};
    return values;
}

static void find_row(int k, const double **row)
{
    *row = rows[k];
}

#define LAW(k) (material(k)->modulus + material(k)->ratio)
#define FIRST_ROW low

double lent(int k)
{
    const double *row, *inner = FIRST_ROW;
    find_row(k > 0, &row);
    if (k == 1) {
        static const double values[] = {8, 9};
        inner = values;
    }
    const double materials = 1000;
    return LAW(k) + weights()[k] * row[1] + inner[1] + materials * (double)number_of(material(k));
}
